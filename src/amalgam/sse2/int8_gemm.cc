#include "microkernels/dot/x86.h"
#include "microkernels/gemm/gemm_integer.h"
#include "microkernels/simd/sse2.h"

namespace weebill {

using Dot = WordDot<Sse2>;
using P = IntegerMac<Dot, 8>;

extern constinit const GemmKernels kInt8GemmSse2 = integer_gemm<Dot, P>(tile<P, 5, 2>());

}  // namespace weebill
