#include "microkernels/attention/attention_kernel.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

extern constinit const AttentionKernels kAttentionAvx512 = attention_kernels<Avx512>();

}  // namespace weebill
