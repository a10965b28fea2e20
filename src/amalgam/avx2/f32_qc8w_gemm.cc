#include "microkernels/gemm/gemm_float.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

using P = FloatMac<Avx2, int8_t>;

extern constinit const GemmKernels kF32Qc8wGemmAvx2 = float_gemm<Avx2, int8_t>(tile<P, 4, 3>());

}  // namespace weebill
