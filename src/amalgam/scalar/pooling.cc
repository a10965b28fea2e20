#include "microkernels/image/pooling_kernel.h"
#include "microkernels/simd/scalar.h"

namespace weebill {

extern constinit const PoolingKernels kPoolingScalar = pooling_kernels<Scalar>();

}  // namespace weebill
