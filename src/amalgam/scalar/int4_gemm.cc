#include "microkernels/dot/scalar.h"
#include "microkernels/gemm/gemm_integer.h"

namespace weebill {

using Dot = ScalarDot;
using P = IntegerMac<Dot, 4>;

extern constinit const GemmKernels kInt4GemmScalar = integer_gemm<Dot, P>(tile<P, 2, 4>());

}  // namespace weebill
