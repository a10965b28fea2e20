#include "microkernels/simd/sse2.h"
#include "microkernels/winograd_kernel.h"

namespace weebill {

extern constinit const WinogradKernels kWinogradSse2 = winograd_kernels<Sse2>();

}  // namespace weebill
