#include "microkernels/elementwise/lookup_avx512.h"

namespace weebill {

extern constinit const LookupKernels kLookupAvx512 = lookup_kernels<Avx512>();

}  // namespace weebill
