#include "microkernels/gemm/gemm_float.h"
#include "microkernels/simd/sse2.h"

namespace weebill {

using P = FloatMac<Sse2, float>;

extern constinit const GemmKernels kF32GemmSse2 =
    float_gemm<Sse2, float>(tile<P, 6, 2>(), tile<P, 3, 3>(), tile<P, 6, 1>());

}  // namespace weebill
