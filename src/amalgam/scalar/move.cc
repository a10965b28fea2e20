#include "microkernels/move/move_kernel.h"

namespace weebill {

extern constinit const MoveKernels kMoveScalar = move_kernels<8>();

}  // namespace weebill
