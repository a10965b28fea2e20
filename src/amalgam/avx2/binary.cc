#include "microkernels/elementwise/binary_kernel.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

extern constinit const BinaryKernels kBinaryAvx2 = binary_kernels<Avx2>();

}  // namespace weebill
