#include "dispatch/depthwise.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(DepthwiseKernels, F32Depthwise, WEEBILL_FLOAT_ISAS);

}  // namespace weebill
