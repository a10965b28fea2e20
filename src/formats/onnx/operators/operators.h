// ONNX's operators. Each file of this folder has a table of them, which registry.cc lists under its domain.
#pragma once

#include <span>

#include "builder/windows.h"
#include "formats/onnx/call.h"

namespace weebill::formats::onnx {

using Translations = std::span<const Translation>;

/// Of the default domain.
inline constexpr Versions kKnownOpsets = {7, 29};

const Registry<Translation>& registry();

Translations activation_translations();
Translations arithmetic_translations();
Translations attention_translations();
Translations constant_translations();
Translations control_flow_translations();
Translations convolution_translations();
Translations einsum_translations();
Translations gather_translations();
Translations gemm_translations();
Translations integer_gemm_translations();
Translations matmul_nbits_translations();
Translations normalization_translations();
Translations pooling_translations();
Translations quantization_translations();
Translations recurrent_translations();
Translations reduce_translations();
Translations reshape_translations();
Translations resize_translations();
Translations slice_translations();
Translations top_k_translations();

// What several files use.

/// The node's attributes for a window of `kernel` taps.
Sliding sliding_of(Call& c, const Integers& kernel);
/// With the node's attributes, on channels-first tensors.
Tensor convolution(Call& c, Tensor x, Tensor filter, Tensor bias);
/// The activation that an operator of that name applies, with those of the two numbers that it takes.
Tensor activate(std::string_view type, Tensor x, float alpha, float beta);
/// Scales or zero points of a factor of a matrix product, ready to broadcast against it. A vector has one for each row
/// of the left factor, or for each column of the right one.
Tensor for_factor(Tensor numbers, Tensor factor, bool is_left);

}  // namespace weebill::formats::onnx
