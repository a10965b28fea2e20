#include "microkernels/convolution/depthwise_integer.h"
#include "microkernels/dot/x86.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

extern constinit const DepthwiseKernels kInt8DepthwiseAvx512Vnni = integer_depthwise<VnniDot<Avx512, uint8_t>>();

}  // namespace weebill
