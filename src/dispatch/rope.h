#pragma once

#include "dispatch/family.h"
#include "microkernels/attention/rope.h"

namespace weebill {

extern const Family<RopeKernels> kRope;

}  // namespace weebill
