#include "microkernels/gemm/gemm_float.h"
#include "microkernels/simd/scalar.h"

namespace weebill {

using P = FloatMac<Scalar, Half>;

extern constinit const GemmKernels kF16GemmScalar = float_gemm<Scalar, Half>(tile<P, 4, 2>());

}  // namespace weebill
