#include "microkernels/elementwise/unary_kernel.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

extern constinit const UnaryKernels kUnaryAvx2 = unary_kernels<Avx2>();

}  // namespace weebill
