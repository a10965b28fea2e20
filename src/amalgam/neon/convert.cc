#include "microkernels/elementwise/convert_kernel.h"
#include "microkernels/simd/neon.h"

namespace weebill {

extern constinit const ConvertKernels kConvertNeon = convert_kernels<Neon>();

}  // namespace weebill
