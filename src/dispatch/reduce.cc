#include "dispatch/reduce.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(ReduceKernels, Reduce, WEEBILL_FLOAT_ISAS);

}  // namespace weebill
