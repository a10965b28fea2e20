#include "microkernels/simd/avx512.h"
#include "microkernels/softmax_kernel.h"

namespace weebill {

extern constinit const SoftmaxKernels kSoftmaxAvx512 = softmax_kernels<Avx512>();

}  // namespace weebill
