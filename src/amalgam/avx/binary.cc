#include "microkernels/elementwise/binary_kernel.h"
#include "microkernels/simd/avx.h"

namespace weebill {

extern constinit const BinaryKernels kBinaryAvx = binary_kernels<Avx>();

}  // namespace weebill
