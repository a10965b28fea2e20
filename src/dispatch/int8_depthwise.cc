#include "dispatch/depthwise.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(DepthwiseKernels, Int8Depthwise, WEEBILL_LANE_DOT_ISAS);

}  // namespace weebill
