#include "microkernels/gemm/gemm_float.h"
#include "microkernels/simd/neon.h"

namespace weebill {

using P = FloatLaneMac<Neon, float>;

extern constinit const GemmKernels kF32GemmNeon =
    float_gemm<Neon, float>(tile<P, by_registers(5, 2), 4>(), tile<P, by_registers(7, 3), 3>(),
                            tile<P, by_registers(8, 4), 2>(), tile<P, by_registers(8, 6), 1>());

}  // namespace weebill
