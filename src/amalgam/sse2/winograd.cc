#include "microkernels/convolution/winograd_kernel.h"
#include "microkernels/simd/sse2.h"

namespace weebill {

extern constinit const WinogradKernels kWinogradSse2 = winograd_kernels<Sse2>();

}  // namespace weebill
