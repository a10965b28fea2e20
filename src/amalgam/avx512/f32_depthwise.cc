#include "microkernels/convolution/depthwise_float.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

extern constinit const DepthwiseKernels kF32DepthwiseAvx512 = float_depthwise<Avx512, float>();

}  // namespace weebill
