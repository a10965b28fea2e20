#include "microkernels/simd/avx.h"
#include "microkernels/softmax_kernel.h"

namespace weebill {

extern constinit const SoftmaxKernels kSoftmaxAvx = softmax_kernels<Avx>();

}  // namespace weebill
