#include "microkernels/convolution/depthwise_integer.h"
#include "microkernels/dot/x86.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

extern constinit const DepthwiseKernels kInt8DepthwiseAvx512 = integer_depthwise<WordDot<Avx512>>();

}  // namespace weebill
