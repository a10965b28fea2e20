#pragma once

#include "dispatch/family.h"
#include "microkernels/convolution/winograd.h"

namespace weebill {

extern const Family<WinogradKernels> kWinograd;

}  // namespace weebill
