#include "microkernels/dot/scalar.h"
#include "microkernels/gemm/gemm_integer.h"

namespace weebill {

using Dot = ScalarDot;
using P = IntegerMac<Dot, 8>;

extern constinit const GemmKernels kInt8GemmScalar = integer_gemm<Dot, P>(tile<P, 3, 4>());

}  // namespace weebill
