#include "microkernels/gemm_float.h"
#include "microkernels/simd/neon.h"

namespace weebill {

using P = FloatLaneProduct<Neon, Half>;

extern constinit const GemmKernels kF16GemmNeon = float_gemm<Neon, Half>(tile<P, 5, 4>(), tile<P, 7, 2>());

}  // namespace weebill
