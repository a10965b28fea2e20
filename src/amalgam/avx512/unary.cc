#include "microkernels/elementwise/unary_kernel.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

extern constinit const UnaryKernels kUnaryAvx512 = unary_kernels<Avx512>();

}  // namespace weebill
