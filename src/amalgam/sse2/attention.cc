#include "microkernels/attention/attention_kernel.h"
#include "microkernels/simd/sse2.h"

namespace weebill {

extern constinit const AttentionKernels kAttentionSse2 = attention_kernels<Sse2>();

}  // namespace weebill
