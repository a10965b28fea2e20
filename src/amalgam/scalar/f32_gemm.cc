#include "microkernels/gemm/gemm_float.h"
#include "microkernels/simd/scalar.h"

namespace weebill {

using P = FloatMac<Scalar, float>;

extern constinit const GemmKernels kF32GemmScalar = float_gemm<Scalar, float>(tile<P, 3, 4>(), tile<P, 4, 1>());

}  // namespace weebill
