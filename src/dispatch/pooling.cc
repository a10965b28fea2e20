#include "dispatch/pooling.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(PoolingKernels, Pooling, WEEBILL_VECTOR_ISAS);

}  // namespace weebill
