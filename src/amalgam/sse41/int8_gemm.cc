#include "microkernels/dot/x86.h"
#include "microkernels/gemm/gemm_integer.h"
#include "microkernels/simd/sse41.h"

namespace weebill {

using Dot = WordDot<Sse41>;
using P = IntegerMac<Dot, 8>;

extern constinit const GemmKernels kInt8GemmSse41 = integer_gemm<Dot, P>(tile<P, 5, 2>());

}  // namespace weebill
