#pragma once

#include "dispatch/family.h"
#include "microkernels/reduction/softmax.h"

namespace weebill {

extern const Family<SoftmaxKernels> kSoftmax;

}  // namespace weebill
