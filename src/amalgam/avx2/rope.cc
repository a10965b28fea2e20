#include "microkernels/attention/rope_kernel.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

extern constinit const RopeKernels kRopeAvx2 = rope_kernels<Avx2>();

}  // namespace weebill
