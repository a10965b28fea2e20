#include "microkernels/reduction/reduce_kernel.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

extern constinit const ReduceKernels kReduceAvx2 = reduce_kernels<Avx2>();

}  // namespace weebill
