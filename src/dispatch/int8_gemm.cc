#include "dispatch/gemm.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(GemmKernels, Int8Gemm, WEEBILL_DOT_ISAS);

}  // namespace weebill
