#include "microkernels/gemm_float.h"
#include "microkernels/simd/neon.h"

namespace weebill {

using P = FloatLaneProduct<Neon, float>;

extern constinit const GemmKernels kF32GemmNeon =
    float_gemm<Neon, float>(tile<P, 5, 4>(), tile<P, 7, 3>(), tile<P, 8, 2>(), tile<P, 8, 1>());

}  // namespace weebill
