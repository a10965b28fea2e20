#include "dispatch/gemm.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(GemmKernels, Bf16Gemm, WEEBILL_BF16_ISAS);

}  // namespace weebill
