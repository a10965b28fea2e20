#include "microkernels/dot/x86.h"
#include "microkernels/gemm/gemm_integer.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

using Dot = SmallWeightDot<Avx512>;
using P = IntegerMac<Dot, 4>;

extern constinit const GemmKernels kInt4GemmAvx512 = integer_gemm<Dot, P>(tile<P, 4, 2>());

}  // namespace weebill
