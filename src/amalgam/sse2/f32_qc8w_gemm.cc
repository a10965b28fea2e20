#include "microkernels/gemm/gemm_float.h"
#include "microkernels/simd/sse2.h"

namespace weebill {

using P = FloatMac<Sse2, int8_t>;

extern constinit const GemmKernels kF32Qc8wGemmSse2 = float_gemm<Sse2, int8_t>(tile<P, 4, 2>());

}  // namespace weebill
