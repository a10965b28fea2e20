#include "microkernels/attention/attention_kernel.h"
#include "microkernels/simd/scalar.h"

namespace weebill {

extern constinit const AttentionKernels kAttentionScalar = attention_kernels<Scalar>();

}  // namespace weebill
