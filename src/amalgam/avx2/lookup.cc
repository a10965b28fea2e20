#include "microkernels/elementwise/lookup_avx2.h"

namespace weebill {

extern constinit const LookupKernels kLookupAvx2 = lookup_kernels<Avx2>();

}  // namespace weebill
