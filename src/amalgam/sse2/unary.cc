#include "microkernels/simd/sse2.h"
#include "microkernels/unary_kernel.h"

namespace weebill {

extern constinit const UnaryKernels kUnarySse2 = unary_kernels<Sse2>();

}  // namespace weebill
