#pragma once

#include "dispatch/family.h"
#include "microkernels/move/move.h"

namespace weebill {

extern const Family<MoveKernels> kMove;

}  // namespace weebill
