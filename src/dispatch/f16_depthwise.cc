#include "dispatch/depthwise.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(DepthwiseKernels, F16Depthwise, WEEBILL_WIDE_ISAS);

}  // namespace weebill
