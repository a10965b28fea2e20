#include "microkernels/gemm/gemm_float.h"
#include "microkernels/simd/neon.h"

namespace weebill {

using P = FloatLaneMac<Neon, int8_t>;

extern constinit const GemmKernels kF32Qc8wGemmNeon = float_gemm<Neon, int8_t>(tile<P, 4, by_registers(4, 2)>());

}  // namespace weebill
