#include "microkernels/reduction/softmax_kernel.h"
#include "microkernels/simd/avx.h"

namespace weebill {

extern constinit const SoftmaxKernels kSoftmaxAvx = softmax_kernels<Avx>();

}  // namespace weebill
