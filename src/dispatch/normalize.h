#pragma once

#include "dispatch/family.h"
#include "microkernels/reduction/normalize.h"

namespace weebill {

extern const Family<NormalizeKernels> kNormalize;

}  // namespace weebill
