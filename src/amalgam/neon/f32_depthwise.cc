#include "microkernels/convolution/depthwise_float.h"
#include "microkernels/simd/neon.h"

namespace weebill {

extern constinit const DepthwiseKernels kF32DepthwiseNeon = float_depthwise<Neon, float>();

}  // namespace weebill
