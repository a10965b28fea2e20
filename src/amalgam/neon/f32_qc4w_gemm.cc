#include "microkernels/gemm/gemm_float.h"
#include "microkernels/simd/neon.h"

namespace weebill {

using P = FloatMac<Neon, NibblePair, 2>;

extern constinit const GemmKernels kF32Qc4wGemmNeon = float_gemm<Neon, NibblePair>(tile<P, 4, by_registers(4, 2)>());

}  // namespace weebill
