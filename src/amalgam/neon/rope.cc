#include "microkernels/attention/rope_kernel.h"
#include "microkernels/simd/neon.h"

namespace weebill {

extern constinit const RopeKernels kRopeNeon = rope_kernels<Neon>();

}  // namespace weebill
