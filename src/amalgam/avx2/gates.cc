#include "microkernels/elementwise/gates_kernel.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

extern constinit const GateKernels kGatesAvx2 = Gates<Avx2>::kKernels;

}  // namespace weebill
