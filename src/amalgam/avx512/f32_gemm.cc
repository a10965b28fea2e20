#include "microkernels/gemm/gemm_float.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

using P = FloatMac<Avx512, float>;

// Seven rows divide the 49 and 196 pixels of a network's late layers.
extern constinit const GemmKernels kF32GemmAvx512 = float_gemm<Avx512, float>(
    tile<P, 6, 4>(), tile<P, 7, 3>(), tile<P, 8, 2>(), tile<P, 8, 1>(), tile<Paired<P>, 8, 1>(),
    tile<Paired<P>, 8, 2>(), tile<Paired<P>, 7, 3>(), tile<Paired<P>, 5, 5>());

}  // namespace weebill
