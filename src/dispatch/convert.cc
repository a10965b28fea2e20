#include "dispatch/convert.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(ConvertKernels, Convert, WEEBILL_VECTOR_ISAS);

}  // namespace weebill
