#include "microkernels/simd/scalar.h"
#include "microkernels/softmax_kernel.h"

namespace weebill {

extern constinit const SoftmaxKernels kSoftmaxScalar = softmax_kernels<Scalar>();

}  // namespace weebill
