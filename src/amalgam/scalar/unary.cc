#include "microkernels/simd/scalar.h"
#include "microkernels/unary_kernel.h"

namespace weebill {

extern constinit const UnaryKernels kUnaryScalar = unary_kernels<Scalar>();

}  // namespace weebill
