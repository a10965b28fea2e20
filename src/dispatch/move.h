#pragma once

#include "dispatch/family.h"
#include "microkernels/move.h"

namespace weebill {

extern const Family<MoveKernels> kMove;

}  // namespace weebill
