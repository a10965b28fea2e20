#include "microkernels/elementwise/gates_kernel.h"
#include "microkernels/simd/neon.h"

namespace weebill {

extern constinit const GateKernels kGatesNeon = Gates<Neon>::kKernels;

}  // namespace weebill
