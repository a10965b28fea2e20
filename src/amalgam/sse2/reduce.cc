#include "microkernels/reduction/reduce_kernel.h"
#include "microkernels/simd/sse2.h"

namespace weebill {

extern constinit const ReduceKernels kReduceSse2 = reduce_kernels<Sse2>();

}  // namespace weebill
