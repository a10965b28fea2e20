#include "dispatch/gemm.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(GemmKernels, Int4Gemm, WEEBILL_LANE_DOT_ISAS);

}  // namespace weebill
