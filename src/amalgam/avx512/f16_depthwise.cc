#include "microkernels/convolution/depthwise_float.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

extern constinit const DepthwiseKernels kF16DepthwiseAvx512 = float_depthwise<Avx512, Half>();

}  // namespace weebill
