#include "microkernels/dot/neon.h"
#include "microkernels/gemm/gemm_integer.h"

namespace weebill {

using Dot = WideningDot;
using P = BlockwiseMac<Dot>;

extern constinit const GemmKernels kInt4BlockGemmNeon =
    integer_gemm<Dot, P>(tile<P, by_registers(3, 2), by_registers(4, 2)>());

}  // namespace weebill
