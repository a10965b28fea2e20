#include "microkernels/attention/rope_kernel.h"
#include "microkernels/simd/scalar.h"

namespace weebill {

extern constinit const RopeKernels kRopeScalar = rope_kernels<Scalar>();

}  // namespace weebill
