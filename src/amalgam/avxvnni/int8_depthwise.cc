#include "microkernels/convolution/depthwise_integer.h"
#include "microkernels/dot/x86.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

extern constinit const DepthwiseKernels kInt8DepthwiseAvxVnni = integer_depthwise<VnniDot<Avx2, uint8_t>>();

}  // namespace weebill
