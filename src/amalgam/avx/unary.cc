#include "microkernels/elementwise/unary_kernel.h"
#include "microkernels/simd/avx.h"

namespace weebill {

extern constinit const UnaryKernels kUnaryAvx = unary_kernels<Avx>();

}  // namespace weebill
