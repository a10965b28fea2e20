#include "microkernels/elementwise/unary_kernel.h"
#include "microkernels/simd/sse2.h"

namespace weebill {

extern constinit const UnaryKernels kUnarySse2 = unary_kernels<Sse2>();

}  // namespace weebill
