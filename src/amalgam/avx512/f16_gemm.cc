#include "microkernels/gemm/gemm_float.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

using P = FloatMac<Avx512, Half>;

extern constinit const GemmKernels kF16GemmAvx512 =
    float_gemm<Avx512, Half>(tile<P, 6, 4>(), tile<P, 7, 3>(), tile<P, 8, 2>(), tile<P, 8, 1>());

}  // namespace weebill
