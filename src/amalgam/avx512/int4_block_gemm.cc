#include "microkernels/dot/x86.h"
#include "microkernels/gemm/gemm_integer.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

using Dot = SmallWeightDot<Avx512>;
using P = BlockwiseMac<Dot>;

extern constinit const GemmKernels kInt4BlockGemmAvx512 = integer_gemm<Dot, P>(tile<P, 3, 4>());

}  // namespace weebill
