#include "microkernels/convolution/depthwise_integer.h"
#include "microkernels/dot/scalar.h"

namespace weebill {

extern constinit const DepthwiseKernels kInt8DepthwiseScalar = integer_depthwise<ScalarDot>();

}  // namespace weebill
