#include "microkernels/gemm/gemm_float.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

using P = FloatMac<Avx2, float>;

extern constinit const GemmKernels kF32GemmAvx2 =
    float_gemm<Avx2, float>(tile<P, 6, 2>(), tile<P, 4, 3>(), tile<P, 8, 1>());

}  // namespace weebill
