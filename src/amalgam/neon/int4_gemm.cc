#include "microkernels/dot/neon.h"
#include "microkernels/gemm/gemm_integer.h"

namespace weebill {

using Dot = WideningDot;
using P = IntegerMac<Dot, 4>;

extern constinit const GemmKernels kInt4GemmNeon = integer_gemm<Dot, P>(tile<P, 4, by_registers(4, 2)>());

}  // namespace weebill
