#include "microkernels/reduction/softmax_kernel.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

extern constinit const SoftmaxKernels kSoftmaxAvx512 = softmax_kernels<Avx512>();

}  // namespace weebill
