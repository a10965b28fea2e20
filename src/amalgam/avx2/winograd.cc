#include "microkernels/simd/avx2.h"
#include "microkernels/winograd_kernel.h"

namespace weebill {

extern constinit const WinogradKernels kWinogradAvx2 = winograd_kernels<Avx2>();

}  // namespace weebill
