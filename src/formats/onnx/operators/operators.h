// ONNX's operators. Each file of this folder has a table of them, which registry.cc lists under its domain.
#pragma once

#include <span>

#include "builder/windows.h"
#include "formats/onnx/call.h"

namespace weebill::formats::onnx {

using Translations = std::span<const Translation>;

/// Of the default domain.
inline constexpr Versions kKnownOpsets = {1, 29};

const Registry<Translation>& registry();

Translations activation_translations();
Translations arithmetic_translations();
Translations attention_translations();
Translations constant_translations();
Translations control_flow_translations();
Translations convolution_translations();
Translations dequantize_packed_translations();
Translations fourier_translations();
Translations gather_translations();
Translations gemm_translations();
Translations integer_gemm_translations();
Translations linear_attention_translations();
Translations loss_translations();
Translations ngram_translations();
Translations normalization_translations();
Translations packing_translations();
Translations pooling_translations();
Translations quantization_translations();
Translations random_translations();
Translations recurrent_translations();
Translations reduce_translations();
Translations reshape_translations();
Translations resize_translations();
Translations sampling_translations();
Translations sequence_translations();
Translations slice_translations();
Translations top_k_translations();

// What several files use.

int64_t groups_of(Call& c, std::string_view attribute = "group");
/// To a channels-first tensor. The bias may be missing.
Tensor add_bias(Tensor y, Tensor bias);
/// The node's attributes for a window of `kernel` taps.
Sliding sliding_of(Call& c, const Integers& kernel);
/// With the node's attributes, on channels-first tensors. A `quantized` filter, with its channels last, stands in for
/// the other.
Tensor convolution(Call& c, Tensor x, Tensor filter, Tensor bias, Tensor quantized = {});
/// DynamicQuantizeLinear's bytes, scale and zero point.
Tensors quantize_whole(Call& c, Tensor x);
/// MatMulInteger's exact sums.
Tensor multiply_integers(Tensor a, Tensor b, Tensor a_zero_point, Tensor b_zero_point);
/// DynamicQuantizeMatMul. The weights' zero point and the bias may be missing.
Tensor multiply_dynamically(Call& c, Tensor x, Tensor weights, Tensor scale, Tensor zero_point, Tensor bias);
/// DynamicQuantizeLSTM.
Results quantized_lstm(Call& c);
/// RotaryEmbedding of the first input, with the node's attributes and a row of each table for each token.
Tensor rotate_heads(Call& c, int64_t heads, Tensor cosines, Tensor sines);
/// The activation that an operator of that name applies, with those of the two numbers that it takes.
Tensor activate(std::string_view type, Tensor x, float alpha, float beta);
/// Scales or zero points of a factor of a matrix product, ready to broadcast against it. A vector has one for each row
/// of the left factor, or for each column of the right one.
Tensor for_factor(Tensor numbers, Tensor factor, bool is_left);

}  // namespace weebill::formats::onnx
