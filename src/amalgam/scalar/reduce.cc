#include "microkernels/reduction/reduce_kernel.h"
#include "microkernels/simd/scalar.h"

namespace weebill {

extern constinit const ReduceKernels kReduceScalar = reduce_kernels<Scalar>();

}  // namespace weebill
