#include "microkernels/convolution/depthwise_float.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

extern constinit const DepthwiseKernels kF16DepthwiseAvx2 = float_depthwise<Avx2, Half>();

}  // namespace weebill
