#pragma once

#include "dispatch/family.h"
#include "microkernels/resize.h"

namespace weebill {

extern const Family<ResizeKernels> kResize;

}  // namespace weebill
