#include "microkernels/image/resize_kernel.h"
#include "microkernels/simd/neon.h"

namespace weebill {

extern constinit const ResizeKernels kResizeNeon = resize_kernels<Neon>();

}  // namespace weebill
