#include "microkernels/reduction/extremes_kernel.h"
#include "microkernels/simd/scalar.h"

namespace weebill {

extern constinit const ExtremesKernels kExtremesScalar = extremes_kernels<Scalar>();

}  // namespace weebill
