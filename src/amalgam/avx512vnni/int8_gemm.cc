#include "microkernels/dot/x86.h"
#include "microkernels/gemm/gemm_integer.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

using Dot = VnniDot<Avx512, uint8_t>;
using P = IntegerMac<Dot, 8>;

extern constinit const GemmKernels kInt8GemmAvx512Vnni =
    integer_gemm<Dot, P>(tile<P, 6, 4>(), tile<P, 7, 3>(), tile<P, 8, 2>(), tile<P, 8, 1>(), tile<Paired<P>, 8, 2>(),
                         tile<Paired<P>, 7, 3>());

}  // namespace weebill
