#pragma once

#include "dispatch/family.h"
#include "microkernels/attention.h"

namespace weebill {

extern const Family<AttentionKernels> kAttention;

}  // namespace weebill
