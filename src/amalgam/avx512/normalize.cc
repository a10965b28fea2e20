#include "microkernels/reduction/normalize_kernel.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

extern constinit const NormalizeKernels kNormalizeAvx512 = {normalize_row<Avx512>};

}  // namespace weebill
