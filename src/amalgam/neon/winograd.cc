#include "microkernels/simd/neon.h"
#include "microkernels/winograd_kernel.h"

namespace weebill {

extern constinit const WinogradKernels kWinogradNeon = winograd_kernels<Neon>();

}  // namespace weebill
