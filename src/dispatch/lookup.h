#pragma once

#include "dispatch/family.h"
#include "microkernels/lookup.h"

namespace weebill {

extern const Family<LookupKernels> kLookup;

}  // namespace weebill
