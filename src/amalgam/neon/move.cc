#include "microkernels/move/move_kernel.h"

namespace weebill {

extern constinit const MoveKernels kMoveNeon = move_kernels<16>();

}  // namespace weebill
