#pragma once

#include "dispatch/family.h"
#include "microkernels/elementwise/gates.h"

namespace weebill {

extern const Family<GateKernels> kGates;

}  // namespace weebill
