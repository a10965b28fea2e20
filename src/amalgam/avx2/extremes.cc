#include "microkernels/reduction/extremes_kernel.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

extern constinit const ExtremesKernels kExtremesAvx2 = extremes_kernels<Avx2>();

}  // namespace weebill
