#include "microkernels/convolution/depthwise_integer.h"
#include "microkernels/dot/x86.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

extern constinit const DepthwiseKernels kInt8DepthwiseAvx2 = integer_depthwise<WordDot<Avx2>>();

}  // namespace weebill
