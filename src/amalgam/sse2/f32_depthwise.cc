#include "microkernels/convolution/depthwise_float.h"
#include "microkernels/simd/sse2.h"

namespace weebill {

extern constinit const DepthwiseKernels kF32DepthwiseSse2 = float_depthwise<Sse2, float>();

}  // namespace weebill
