#include "microkernels/convolution/depthwise_integer.h"
#include "microkernels/dot/neon.h"

namespace weebill {

extern constinit const DepthwiseKernels kInt8DepthwiseNeonDot = integer_depthwise<SignedDot>();

}  // namespace weebill
