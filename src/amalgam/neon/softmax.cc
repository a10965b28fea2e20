#include "microkernels/reduction/softmax_kernel.h"
#include "microkernels/simd/neon.h"

namespace weebill {

extern constinit const SoftmaxKernels kSoftmaxNeon = softmax_kernels<Neon>();

}  // namespace weebill
