#include "microkernels/simd/scalar.h"
#include "microkernels/winograd_kernel.h"

namespace weebill {

extern constinit const WinogradKernels kWinogradScalar = winograd_kernels<Scalar>();

}  // namespace weebill
