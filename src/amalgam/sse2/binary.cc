#include "microkernels/elementwise/binary_kernel.h"
#include "microkernels/simd/sse2.h"

namespace weebill {

extern constinit const BinaryKernels kBinarySse2 = binary_kernels<Sse2>();

}  // namespace weebill
