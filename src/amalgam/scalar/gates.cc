#include "microkernels/elementwise/gates_kernel.h"
#include "microkernels/simd/scalar.h"

namespace weebill {

extern constinit const GateKernels kGatesScalar = Gates<Scalar>::kKernels;

}  // namespace weebill
