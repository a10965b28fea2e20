#include "microkernels/attention/rope_kernel.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

extern constinit const RopeKernels kRopeAvx512 = rope_kernels<Avx512>();

}  // namespace weebill
