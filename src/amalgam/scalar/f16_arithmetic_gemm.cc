#include "microkernels/gemm/gemm_narrow.h"
#include "microkernels/simd/scalar.h"

namespace weebill {

using P = NarrowMac<Scalar, Half>;

extern constinit const GemmKernels kF16ArithmeticGemmScalar = narrow_gemm<P>(tile<P, 2, 4>());

}  // namespace weebill
