#include "microkernels/reduction/normalize_kernel.h"
#include "microkernels/simd/sse2.h"

namespace weebill {

extern constinit const NormalizeKernels kNormalizeSse2 = {normalize_row<Sse2>};

}  // namespace weebill
