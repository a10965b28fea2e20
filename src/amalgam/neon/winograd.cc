#include "microkernels/convolution/winograd_kernel.h"
#include "microkernels/simd/neon.h"

namespace weebill {

extern constinit const WinogradKernels kWinogradNeon = winograd_kernels<Neon>();

}  // namespace weebill
