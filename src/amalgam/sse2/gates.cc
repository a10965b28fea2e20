#include "microkernels/elementwise/gates_kernel.h"
#include "microkernels/simd/sse2.h"

namespace weebill {

extern constinit const GateKernels kGatesSse2 = Gates<Sse2>::kKernels;

}  // namespace weebill
