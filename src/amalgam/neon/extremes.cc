#include "microkernels/reduction/extremes_kernel.h"
#include "microkernels/simd/neon.h"

namespace weebill {

extern constinit const ExtremesKernels kExtremesNeon = extremes_kernels<Neon>();

}  // namespace weebill
