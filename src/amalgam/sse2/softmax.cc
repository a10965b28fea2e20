#include "microkernels/simd/sse2.h"
#include "microkernels/softmax_kernel.h"

namespace weebill {

extern constinit const SoftmaxKernels kSoftmaxSse2 = softmax_kernels<Sse2>();

}  // namespace weebill
