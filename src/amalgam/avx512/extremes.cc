#include "microkernels/reduction/extremes_kernel.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

extern constinit const ExtremesKernels kExtremesAvx512 = extremes_kernels<Avx512>();

}  // namespace weebill
