#include "microkernels/dot/neon.h"
#include "microkernels/gemm/gemm_integer.h"

namespace weebill {

using Dot = MatrixDot;
using P = IntegerMac<Dot, 8>;

extern constinit const GemmKernels kInt8GemmNeonI8mm = integer_gemm<Dot, P>(tile<P, 6, 8>(), tile<P, 8, 4>());

}  // namespace weebill
