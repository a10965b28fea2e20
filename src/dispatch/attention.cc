#include "dispatch/attention.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(AttentionKernels, Attention, WEEBILL_VECTOR_ISAS);

}  // namespace weebill
