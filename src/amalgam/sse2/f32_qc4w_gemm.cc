#include "microkernels/gemm/gemm_float.h"
#include "microkernels/simd/sse2.h"

namespace weebill {

using P = FloatMac<Sse2, NibblePair, 2>;

extern constinit const GemmKernels kF32Qc4wGemmSse2 = float_gemm<Sse2, NibblePair>(tile<P, 3, 2>());

}  // namespace weebill
