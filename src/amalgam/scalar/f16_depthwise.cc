#include "microkernels/convolution/depthwise_float.h"
#include "microkernels/simd/scalar.h"

namespace weebill {

extern constinit const DepthwiseKernels kF16DepthwiseScalar = float_depthwise<Scalar, Half>();

}  // namespace weebill
