#include "dispatch/binary.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(BinaryKernels, Binary, WEEBILL_FLOAT_ISAS);

}  // namespace weebill
