#include "microkernels/simd/avx512.h"
#include "microkernels/unary_kernel.h"

namespace weebill {

extern constinit const UnaryKernels kUnaryAvx512 = unary_kernels<Avx512>();

}  // namespace weebill
