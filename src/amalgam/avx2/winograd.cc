#include "microkernels/convolution/winograd_kernel.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

extern constinit const WinogradKernels kWinogradAvx2 = winograd_kernels<Avx2>();

}  // namespace weebill
