#include "microkernels/dot/neon.h"
#include "microkernels/gemm/gemm_integer.h"

namespace weebill {

using Dot = SignedDot;
using P = IntegerMac<Dot, 8>;

extern constinit const GemmKernels kInt8GemmNeonDot = integer_gemm<Dot, P>(tile<P, 5, 4>(), tile<P, 8, 2>());

}  // namespace weebill
