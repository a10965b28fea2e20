#include "microkernels/move/move_kernel.h"

namespace weebill {

extern constinit const MoveKernels kMoveSse2 = move_kernels<16>();

}  // namespace weebill
