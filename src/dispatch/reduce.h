#pragma once

#include "dispatch/family.h"
#include "microkernels/reduction/reduce.h"

namespace weebill {

extern const Family<ReduceKernels> kReduce;

}  // namespace weebill
