#pragma once

#include "dispatch/family.h"
#include "microkernels/reduce.h"

namespace weebill {

extern const Family<ReduceKernels> kReduce;

}  // namespace weebill
