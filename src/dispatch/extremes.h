#pragma once

#include "dispatch/family.h"
#include "microkernels/reduction/extremes.h"

namespace weebill {

extern const Family<ExtremesKernels> kExtremes;

}  // namespace weebill
