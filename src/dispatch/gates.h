#pragma once

#include "dispatch/family.h"
#include "microkernels/gates.h"

namespace weebill {

extern const Family<GateKernels> kGates;

}  // namespace weebill
