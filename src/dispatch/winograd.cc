#include "dispatch/winograd.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(WinogradKernels, Winograd, WEEBILL_VECTOR_ISAS);

}  // namespace weebill
