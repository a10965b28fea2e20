#include "microkernels/elementwise/gates_kernel.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

extern constinit const GateKernels kGatesAvx512 = Gates<Avx512>::kKernels;

}  // namespace weebill
