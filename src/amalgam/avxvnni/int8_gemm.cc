#include "microkernels/dot/x86.h"
#include "microkernels/gemm/gemm_integer.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

using Dot = VnniDot<Avx2, uint8_t>;
using P = IntegerMac<Dot, 8>;

extern constinit const GemmKernels kInt8GemmAvxVnni =
    integer_gemm<Dot, P>(tile<P, 6, 2>(), tile<P, 4, 3>(), tile<P, 8, 1>());

}  // namespace weebill
