#include "microkernels/simd/avx2.h"
#include "microkernels/softmax_kernel.h"

namespace weebill {

extern constinit const SoftmaxKernels kSoftmaxAvx2 = softmax_kernels<Avx2>();

}  // namespace weebill
