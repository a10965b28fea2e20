#include "microkernels/image/resize_kernel.h"
#include "microkernels/simd/avx512.h"

namespace weebill {

extern constinit const ResizeKernels kResizeAvx512 = resize_kernels<Avx512>();

}  // namespace weebill
