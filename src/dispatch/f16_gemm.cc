#include "dispatch/gemm.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(GemmKernels, F16Gemm, WEEBILL_WIDE_ISAS);

}  // namespace weebill
