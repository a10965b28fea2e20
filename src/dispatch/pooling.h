#pragma once

#include "dispatch/family.h"
#include "microkernels/image/pooling.h"

namespace weebill {

extern const Family<PoolingKernels> kPooling;

}  // namespace weebill
