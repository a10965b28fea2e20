#include "microkernels/reduction/reduce_kernel.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

extern constinit const ReduceKernels kReduceAvx512 = reduce_kernels<Avx512>();

}  // namespace weebill
