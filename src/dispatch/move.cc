#include "dispatch/move.h"

namespace weebill {

WEEBILL_DEFINE_FAMILY(MoveKernels, Move, WEEBILL_VECTOR_ISAS);

}  // namespace weebill
