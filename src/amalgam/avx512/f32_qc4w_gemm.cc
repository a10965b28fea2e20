#include "microkernels/gemm/gemm_float.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

using P = FloatMac<Avx512, NibblePair, 2>;

extern constinit const GemmKernels kF32Qc4wGemmAvx512 = float_gemm<Avx512, NibblePair>(tile<P, 4, 4>());

}  // namespace weebill
