#include "microkernels/gemm/gemm_float.h"
#include "microkernels/simd/avx.h"

namespace weebill {

using P = FloatMac<Avx, float>;

extern constinit const GemmKernels kF32GemmAvx = float_gemm<Avx, float>(tile<P, 6, 2>(), tile<P, 8, 1>());

}  // namespace weebill
