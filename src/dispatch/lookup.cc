#include "dispatch/lookup.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(LookupKernels, Lookup, WEEBILL_VECTOR_ISAS);

}  // namespace weebill
