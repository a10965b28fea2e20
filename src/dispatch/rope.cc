#include "dispatch/rope.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(RopeKernels, Rope, WEEBILL_VECTOR_ISAS);

}  // namespace weebill
