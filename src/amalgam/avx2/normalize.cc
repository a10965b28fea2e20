#include "microkernels/reduction/normalize_kernel.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

extern constinit const NormalizeKernels kNormalizeAvx2 = {normalize_row<Avx2>};

}  // namespace weebill
