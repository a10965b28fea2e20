#include "dispatch/normalize.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(NormalizeKernels, Normalize, WEEBILL_VECTOR_ISAS);

}  // namespace weebill
