#include "dispatch/unary.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(UnaryKernels, Unary, WEEBILL_FLOAT_ISAS);

}  // namespace weebill
