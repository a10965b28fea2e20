#pragma once

#include "dispatch/family.h"
#include "microkernels/elementwise/lookup.h"

namespace weebill {

extern const Family<LookupKernels> kLookup;

}  // namespace weebill
