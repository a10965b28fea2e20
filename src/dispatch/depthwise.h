#pragma once

#include "dispatch/family.h"
#include "microkernels/convolution/depthwise.h"

namespace weebill {

extern const Family<DepthwiseKernels> kF32Depthwise;
extern const Family<DepthwiseKernels> kF16Depthwise;
extern const Family<DepthwiseKernels> kInt8Depthwise;

}  // namespace weebill
