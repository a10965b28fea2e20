#include "microkernels/convolution/depthwise_float.h"
#include "microkernels/simd/scalar.h"

namespace weebill {

extern constinit const DepthwiseKernels kF32DepthwiseScalar = float_depthwise<Scalar, float>();

}  // namespace weebill
