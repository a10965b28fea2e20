#include "microkernels/convolution/depthwise_integer.h"
#include "microkernels/dot/x86.h"
#include "microkernels/simd/sse2.h"

namespace weebill {

extern constinit const DepthwiseKernels kInt8DepthwiseSse2 = integer_depthwise<WordDot<Sse2>>();

}  // namespace weebill
