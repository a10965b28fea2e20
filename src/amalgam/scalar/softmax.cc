#include "microkernels/reduction/softmax_kernel.h"
#include "microkernels/simd/scalar.h"

namespace weebill {

extern constinit const SoftmaxKernels kSoftmaxScalar = softmax_kernels<Scalar>();

}  // namespace weebill
