#include "microkernels/dot/x86.h"
#include "microkernels/gemm/gemm_integer.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

using Dot = SmallWeightDot<Avx2>;
using P = BlockwiseMac<Dot>;

extern constinit const GemmKernels kInt4BlockGemmAvx2 = integer_gemm<Dot, P>(tile<P, 3, 2>());

}  // namespace weebill
