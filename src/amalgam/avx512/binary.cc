#include "microkernels/elementwise/binary_kernel.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

extern constinit const BinaryKernels kBinaryAvx512 = binary_kernels<Avx512>();

}  // namespace weebill
