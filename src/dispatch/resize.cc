#include "dispatch/resize.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(ResizeKernels, Resize, WEEBILL_VECTOR_ISAS);

}  // namespace weebill
