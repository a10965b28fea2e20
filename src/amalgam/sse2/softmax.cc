#include "microkernels/reduction/softmax_kernel.h"
#include "microkernels/simd/sse2.h"

namespace weebill {

extern constinit const SoftmaxKernels kSoftmaxSse2 = softmax_kernels<Sse2>();

}  // namespace weebill
