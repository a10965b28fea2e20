#include "microkernels/image/pooling_kernel.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

extern constinit const PoolingKernels kPoolingAvx2 = pooling_kernels<Avx2>();

}  // namespace weebill
