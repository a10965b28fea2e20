#include "microkernels/reduction/normalize_kernel.h"
#include "microkernels/simd/scalar.h"

namespace weebill {

extern constinit const NormalizeKernels kNormalizeScalar = {normalize_row<Scalar>};

}  // namespace weebill
