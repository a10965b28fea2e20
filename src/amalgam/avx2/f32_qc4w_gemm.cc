#include "microkernels/gemm/gemm_float.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

using P = FloatMac<Avx2, NibblePair, 2>;

extern constinit const GemmKernels kF32Qc4wGemmAvx2 = float_gemm<Avx2, NibblePair>(tile<P, 4, 2>());

}  // namespace weebill
