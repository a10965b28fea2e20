#include "microkernels/image/resize_kernel.h"
#include "microkernels/simd/scalar.h"
#include "microkernels/simd/sse2.h"

namespace weebill {

extern constinit const ResizeKernels kResizeSse2 = resize_kernels<Sse2, Scalar>();

}  // namespace weebill
