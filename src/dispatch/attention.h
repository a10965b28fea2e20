#pragma once

#include "dispatch/family.h"
#include "microkernels/attention/attention.h"

namespace weebill {

extern const Family<AttentionKernels> kAttention;

}  // namespace weebill
