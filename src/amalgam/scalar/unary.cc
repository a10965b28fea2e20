#include "microkernels/elementwise/unary_kernel.h"
#include "microkernels/simd/scalar.h"

namespace weebill {

extern constinit const UnaryKernels kUnaryScalar = unary_kernels<Scalar>();

}  // namespace weebill
