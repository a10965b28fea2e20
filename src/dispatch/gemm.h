#pragma once

#include "dispatch/family.h"
#include "microkernels/gemm/gemm.h"

namespace weebill {

extern const Family<GemmKernels> kF32Gemm;
extern const Family<GemmKernels> kF16Gemm;
extern const Family<GemmKernels> kBf16Gemm;
extern const Family<GemmKernels> kF16ArithmeticGemm;
extern const Family<GemmKernels> kF32Qc8wGemm;
extern const Family<GemmKernels> kF32Qc4wGemm;
extern const Family<GemmKernels> kInt8Gemm;
extern const Family<GemmKernels> kInt4Gemm;
extern const Family<GemmKernels> kInt4BlockGemm;

}  // namespace weebill
