#include "microkernels/simd/avx.h"
#include "microkernels/unary_kernel.h"

namespace weebill {

extern constinit const UnaryKernels kUnaryAvx = unary_kernels<Avx>();

}  // namespace weebill
