#include "dispatch/gemm.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(GemmKernels, F16ArithmeticGemm, WEEBILL_FP16_ISAS);

}  // namespace weebill
