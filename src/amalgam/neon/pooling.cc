#include "microkernels/image/pooling_kernel.h"
#include "microkernels/simd/neon.h"

namespace weebill {

extern constinit const PoolingKernels kPoolingNeon = pooling_kernels<Neon>();

}  // namespace weebill
