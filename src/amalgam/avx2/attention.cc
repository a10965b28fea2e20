#include "microkernels/attention/attention_kernel.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

extern constinit const AttentionKernels kAttentionAvx2 = attention_kernels<Avx2>();

}  // namespace weebill
