#include "microkernels/dot/neon.h"
#include "microkernels/gemm/gemm_integer.h"

namespace weebill {

using Dot = WideningDot;
using P = IntegerMac<Dot, 8>;

extern constinit const GemmKernels kInt8GemmNeon =
    integer_gemm<Dot, P>(tile<P, by_registers(5, 2), 4>(), tile<P, by_registers(7, 4), 2>());

}  // namespace weebill
