#include "dispatch/extremes.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(ExtremesKernels, Extremes, WEEBILL_VECTOR_ISAS);

}  // namespace weebill
