#include "microkernels/dot/x86.h"
#include "microkernels/gemm/gemm_integer.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

using Dot = VnniDot<Avx2, int8_t>;
using P = BlockwiseMac<Dot>;

extern constinit const GemmKernels kInt4BlockGemmAvxVnni = integer_gemm<Dot, P>(tile<P, 4, 2>());

}  // namespace weebill
