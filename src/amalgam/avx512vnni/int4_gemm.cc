#include "microkernels/dot/x86.h"
#include "microkernels/gemm/gemm_integer.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

using Dot = VnniDot<Avx512, int8_t>;
using P = IntegerMac<Dot, 4>;

extern constinit const GemmKernels kInt4GemmAvx512Vnni = integer_gemm<Dot, P>(tile<P, 5, 4>());

}  // namespace weebill
