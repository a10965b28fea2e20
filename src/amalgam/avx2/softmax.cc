#include "microkernels/reduction/softmax_kernel.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

extern constinit const SoftmaxKernels kSoftmaxAvx2 = softmax_kernels<Avx2>();

}  // namespace weebill
