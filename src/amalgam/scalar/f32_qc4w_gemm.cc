#include "microkernels/gemm/gemm_float.h"
#include "microkernels/simd/scalar.h"

namespace weebill {

using P = FloatMac<Scalar, NibblePair, 2>;

extern constinit const GemmKernels kF32Qc4wGemmScalar = float_gemm<Scalar, NibblePair>(tile<P, 3, 3>());

}  // namespace weebill
