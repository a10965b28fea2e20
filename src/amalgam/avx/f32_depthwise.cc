#include "microkernels/convolution/depthwise_float.h"
#include "microkernels/simd/avx.h"

namespace weebill {

extern constinit const DepthwiseKernels kF32DepthwiseAvx = float_depthwise<Avx, float>();

}  // namespace weebill
