#include "microkernels/convolution/winograd_kernel.h"
#include "microkernels/simd/scalar.h"

namespace weebill {

extern constinit const WinogradKernels kWinogradScalar = winograd_kernels<Scalar>();

}  // namespace weebill
