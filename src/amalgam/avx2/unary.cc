#include "microkernels/simd/avx2.h"
#include "microkernels/unary_kernel.h"

namespace weebill {

extern constinit const UnaryKernels kUnaryAvx2 = unary_kernels<Avx2>();

}  // namespace weebill
