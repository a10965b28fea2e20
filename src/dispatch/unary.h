#pragma once

#include "dispatch/family.h"
#include "microkernels/elementwise/unary.h"

namespace weebill {

extern const Family<UnaryKernels> kUnary;

}  // namespace weebill
