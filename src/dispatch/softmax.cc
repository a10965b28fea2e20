#include "dispatch/softmax.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(SoftmaxKernels, Softmax, WEEBILL_FLOAT_ISAS);

}  // namespace weebill
