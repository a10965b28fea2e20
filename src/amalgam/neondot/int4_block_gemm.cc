#include "microkernels/dot/neon.h"
#include "microkernels/gemm/gemm_integer.h"

namespace weebill {

using Dot = SignedDot;
using P = BlockwiseMac<Dot>;

extern constinit const GemmKernels kInt4BlockGemmNeonDot = integer_gemm<Dot, P>(tile<P, 3, 4>());

}  // namespace weebill
