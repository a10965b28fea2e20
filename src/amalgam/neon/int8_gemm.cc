#include "microkernels/dot/neon.h"
#include "microkernels/gemm_integer.h"

namespace weebill {

using Dot = WideningDot;
using P = IntegerProduct<Dot, 8>;

extern constinit const GemmKernels kInt8GemmNeon = integer_gemm<Dot, P>(tile<P, 5, 4>(), tile<P, 7, 2>());

}  // namespace weebill
