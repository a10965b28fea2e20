#include "microkernels/convolution/depthwise_float.h"
#include "microkernels/simd/neon.h"

namespace weebill {

extern constinit const DepthwiseKernels kF16DepthwiseNeon = float_depthwise<Neon, Half>();

}  // namespace weebill
