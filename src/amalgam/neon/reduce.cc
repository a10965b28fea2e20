#include "microkernels/reduction/reduce_kernel.h"
#include "microkernels/simd/neon.h"

namespace weebill {

extern constinit const ReduceKernels kReduceNeon = reduce_kernels<Neon>();

}  // namespace weebill
