#include "microkernels/elementwise/lookup_neon.h"

namespace weebill {

extern constinit const LookupKernels kLookupNeon = lookup_kernels<Neon>();

}  // namespace weebill
