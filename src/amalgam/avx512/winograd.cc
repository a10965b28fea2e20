#include "microkernels/convolution/winograd_kernel.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

extern constinit const WinogradKernels kWinogradAvx512 = winograd_kernels<Avx512>();

}  // namespace weebill
