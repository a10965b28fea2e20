#include "microkernels/simd/neon.h"
#include "microkernels/unary_kernel.h"

namespace weebill {

extern constinit const UnaryKernels kUnaryNeon = unary_kernels<Neon>();

}  // namespace weebill
