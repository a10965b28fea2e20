#include "dispatch/gemm.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(GemmKernels, F32Qc8wGemm, WEEBILL_VECTOR_ISAS);

}  // namespace weebill
