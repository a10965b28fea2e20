#include "microkernels/move/move_kernel.h"

namespace weebill {

extern constinit const MoveKernels kMoveAvx512 = move_kernels<64>();

}  // namespace weebill
