#include "microkernels/elementwise/convert_kernel.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

extern constinit const ConvertKernels kConvertAvx512 = convert_kernels<Avx512>();

}  // namespace weebill
