#include "microkernels/reduction/reduce_kernel.h"
#include "microkernels/simd/avx.h"

namespace weebill {

extern constinit const ReduceKernels kReduceAvx = reduce_kernels<Avx>();

}  // namespace weebill
