#include "microkernels/elementwise/lookup_kernel.h"
#include "microkernels/simd/sse2.h"

namespace weebill {

extern constinit const LookupKernels kLookupSse2 = lookup_kernels<Sse2>();

}  // namespace weebill
