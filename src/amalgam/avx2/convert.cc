#include "microkernels/elementwise/convert_kernel.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

extern constinit const ConvertKernels kConvertAvx2 = convert_kernels<Avx2>();

}  // namespace weebill
