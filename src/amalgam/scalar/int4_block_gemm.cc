#include "microkernels/dot/scalar.h"
#include "microkernels/gemm/gemm_integer.h"

namespace weebill {

using Dot = ScalarDot;
using P = BlockwiseMac<Dot>;

extern constinit const GemmKernels kInt4BlockGemmScalar = integer_gemm<Dot, P>(tile<P, 2, 2>());

}  // namespace weebill
