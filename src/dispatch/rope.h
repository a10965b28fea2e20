#pragma once

#include "dispatch/family.h"
#include "microkernels/rope.h"

namespace weebill {

extern const Family<RopeKernels> kRope;

}  // namespace weebill
