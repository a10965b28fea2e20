#include "dispatch/gates.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(GateKernels, Gates, WEEBILL_VECTOR_ISAS);

}  // namespace weebill
