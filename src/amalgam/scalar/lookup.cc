#include "microkernels/elementwise/lookup_kernel.h"
#include "microkernels/simd/scalar.h"

namespace weebill {

extern constinit const LookupKernels kLookupScalar = lookup_kernels<Scalar>();

}  // namespace weebill
