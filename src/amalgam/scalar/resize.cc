#include "microkernels/image/resize_kernel.h"
#include "microkernels/simd/scalar.h"

namespace weebill {

extern constinit const ResizeKernels kResizeScalar = resize_kernels<Scalar>();

}  // namespace weebill
