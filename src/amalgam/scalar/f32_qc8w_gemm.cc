#include "microkernels/gemm/gemm_float.h"
#include "microkernels/simd/scalar.h"

namespace weebill {

using P = FloatMac<Scalar, int8_t>;

extern constinit const GemmKernels kF32Qc8wGemmScalar = float_gemm<Scalar, int8_t>(tile<P, 3, 3>());

}  // namespace weebill
