#include "microkernels/gemm/gemm_float.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

using P = FloatMac<Avx2, Half>;

extern constinit const GemmKernels kF16GemmAvx2 =
    float_gemm<Avx2, Half>(tile<P, 6, 2>(), tile<P, 4, 3>(), tile<P, 6, 1>());

}  // namespace weebill
