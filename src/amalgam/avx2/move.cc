#include "microkernels/move/move_kernel.h"

namespace weebill {

extern constinit const MoveKernels kMoveAvx2 = move_kernels<32>();

}  // namespace weebill
