#include "microkernels/dot/x86.h"
#include "microkernels/gemm/gemm_integer.h"
#include "microkernels/simd/sse2.h"

namespace weebill {

using Dot = WordDot<Sse2>;
using P = BlockwiseMac<Dot>;

extern constinit const GemmKernels kInt4BlockGemmSse2 = integer_gemm<Dot, P>(tile<P, 3, 2>());

}  // namespace weebill
