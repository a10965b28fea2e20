#include "microkernels/simd/neon.h"
#include "microkernels/softmax_kernel.h"

namespace weebill {

extern constinit const SoftmaxKernels kSoftmaxNeon = softmax_kernels<Neon>();

}  // namespace weebill
