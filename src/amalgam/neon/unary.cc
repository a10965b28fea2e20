#include "microkernels/elementwise/unary_kernel.h"
#include "microkernels/simd/neon.h"

namespace weebill {

extern constinit const UnaryKernels kUnaryNeon = unary_kernels<Neon>();

}  // namespace weebill
