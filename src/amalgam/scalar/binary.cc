#include "microkernels/elementwise/binary_kernel.h"
#include "microkernels/simd/scalar.h"

namespace weebill {

extern constinit const BinaryKernels kBinaryScalar = binary_kernels<Scalar>();

}  // namespace weebill
