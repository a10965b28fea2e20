#include "microkernels/gemm/gemm_float.h"
#include "microkernels/simd/neon.h"

namespace weebill {

using P = FloatLaneMac<Neon, Half>;

extern constinit const GemmKernels kF16GemmNeon =
    float_gemm<Neon, Half>(tile<P, by_registers(5, 2), 4>(), tile<P, by_registers(7, 4), 2>());

}  // namespace weebill
