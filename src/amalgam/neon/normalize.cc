#include "microkernels/reduction/normalize_kernel.h"
#include "microkernels/simd/neon.h"

namespace weebill {

extern constinit const NormalizeKernels kNormalizeNeon = {normalize_row<Neon>};

}  // namespace weebill
