#include "dispatch/gemm.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(GemmKernels, F32Gemm, WEEBILL_FLOAT_ISAS);

}  // namespace weebill
