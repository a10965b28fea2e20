#include "microkernels/image/resize_kernel.h"
#include "microkernels/simd/avx2.h"

namespace weebill {

extern constinit const ResizeKernels kResizeAvx2 = resize_kernels<Avx2>();

}  // namespace weebill
