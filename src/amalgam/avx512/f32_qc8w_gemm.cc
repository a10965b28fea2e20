#include "microkernels/gemm/gemm_float.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

using P = FloatMac<Avx512, int8_t>;

extern constinit const GemmKernels kF32Qc8wGemmAvx512 = float_gemm<Avx512, int8_t>(tile<P, 5, 4>());

}  // namespace weebill
