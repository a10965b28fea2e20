#pragma once

#include "dispatch/family.h"
#include "microkernels/image/resize.h"

namespace weebill {

extern const Family<ResizeKernels> kResize;

}  // namespace weebill
