#include "microkernels/attention/attention_kernel.h"
#include "microkernels/simd/neon.h"

namespace weebill {

extern constinit const AttentionKernels kAttentionNeon = attention_kernels<Neon>();

}  // namespace weebill
