#pragma once

#include "dispatch/family.h"
#include "microkernels/elementwise/binary.h"

namespace weebill {

extern const Family<BinaryKernels> kBinary;

}  // namespace weebill
