#pragma once

#include "dispatch/family.h"
#include "microkernels/elementwise/convert.h"

namespace weebill {

extern const Family<ConvertKernels> kConvert;

}  // namespace weebill
