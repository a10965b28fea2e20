#include "microkernels/elementwise/binary_kernel.h"
#include "microkernels/simd/neon.h"

namespace weebill {

extern constinit const BinaryKernels kBinaryNeon = binary_kernels<Neon>();

}  // namespace weebill
