#include "microkernels/elementwise/convert_kernel.h"
#include "microkernels/simd/scalar.h"

namespace weebill {

extern constinit const ConvertKernels kConvertScalar = convert_kernels<Scalar>();

}  // namespace weebill
