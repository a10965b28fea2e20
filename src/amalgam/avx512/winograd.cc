#include "microkernels/simd/avx512.h"
#include "microkernels/winograd_kernel.h"

namespace weebill {

extern constinit const WinogradKernels kWinogradAvx512 = winograd_kernels<Avx512>();

}  // namespace weebill
