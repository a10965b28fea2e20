#include "microkernels/dot/x86.h"
#include "microkernels/gemm/gemm_integer.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

using Dot = WordDot<Avx2>;
using P = IntegerMac<Dot, 8>;

extern constinit const GemmKernels kInt8GemmAvx2 = integer_gemm<Dot, P>(tile<P, 5, 2>(), tile<P, 8, 1>());

}  // namespace weebill
