// What ops share whose inputs are a tensor, a filter and perhaps a bias.
#pragma once

#include <cstddef>
#include <span>

#include "graph/step.h"
#include "operators/gemm/gemm_arguments.h"

namespace weebill::graph {

inline constexpr size_t kFilter = 1;
inline constexpr size_t kBias = 2;

/// Whether it is a convolution, a deconvolution or a fully connected node.
inline bool has_weights(NodeRef node) { return node && node->op->packs(kFilter) && node->op->packs(kBias); }

/// As in XNNPACK, whether an FP32 bias is in units of the filter's scales.
inline bool has_scaled_bias(NodeRef node) {
  const Scaling scaling = node.input(kFilter).type.scaling;
  return node.input().type.is_real() && (scaling == Scaling::kPerTensor || scaling == Scaling::kPerChannel);
}

std::span<const GemmType* const> common_types();
/// From quantized bytes with a scale of 1 to their sums in plain INT32, which wrap round and take no clamp.
std::span<const GemmType* const> exact_types();
/// A convolution has both of those, and a fully connected node those with 4-bit weights or FP32 inputs besides.
std::span<const GemmType* const> convolution_types();
std::span<const GemmType* const> fully_connected_types();

/// The node has one of `types`, with a bias to match. A filter's own scales lie along `channel_axis`.
[[nodiscard]] Status check_gemm(NodeRef node, std::span<const GemmType* const> types, size_t channel_axis);

/// If there is a bias, it has an element for each of `channels`.
[[nodiscard]] Status require_bias(NodeRef node, size_t channels);

/// What the output is where there is nothing to multiply.
void fill_with_bias(ShapedNode node);

/// For a node that has passed its check.
GemmArguments gemm_arguments(NodeRef node, uint32_t flags, const Settings& settings);

}  // namespace weebill::graph
