#include "microkernels/elementwise/convert_kernel.h"
#include "microkernels/simd/sse2.h"

namespace weebill {

extern constinit const ConvertKernels kConvertSse2 = convert_kernels<Sse2>();

}  // namespace weebill
