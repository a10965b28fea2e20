#include "microkernels/image/pooling_kernel.h"
#include "microkernels/simd/scalar.h"
#include "microkernels/simd/sse2.h"

namespace weebill {

extern constinit const PoolingKernels kPoolingSse2 = pooling_kernels<Sse2, Scalar>();

}  // namespace weebill
