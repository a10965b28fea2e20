#include "microkernels/dot/neon.h"
#include "microkernels/gemm/gemm_integer.h"

namespace weebill {

using Dot = SignedDot;
using P = IntegerMac<Dot, 4>;

extern constinit const GemmKernels kInt4GemmNeonDot = integer_gemm<Dot, P>(tile<P, 4, 4>());

}  // namespace weebill
