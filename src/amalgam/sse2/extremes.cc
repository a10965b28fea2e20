#include "microkernels/reduction/extremes_kernel.h"
#include "microkernels/simd/sse2.h"

namespace weebill {

extern constinit const ExtremesKernels kExtremesSse2 = extremes_kernels<Sse2>();

}  // namespace weebill
