#include "microkernels/attention/rope_kernel.h"
#include "microkernels/simd/scalar.h"
#include "microkernels/simd/sse2.h"

namespace weebill {

extern constinit const RopeKernels kRopeSse2 = rope_kernels<Sse2, Scalar>();

}  // namespace weebill
