#include "microkernels/image/pooling_kernel.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

extern constinit const PoolingKernels kPoolingAvx512 = pooling_kernels<Avx512>();

}  // namespace weebill
