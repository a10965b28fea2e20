#include "bench/models/transformer.h"

#include <cmath>

namespace weebill::bench {
namespace {

constexpr Library kOurs = Library::kWeebill;
constexpr size_t kHeads = 9;
constexpr size_t kKeyHeads = 3;
constexpr size_t kChannels = 64;
constexpr size_t kWidth = kHeads * kChannels;
constexpr size_t kHidden = 1536;
constexpr size_t kBlockSize = 32;

}  // namespace

std::optional<TransformerSpec> TransformerSpec::named(const std::string& name) {
  for (const auto& [type, bits] : {std::pair<std::string, size_t>{"f32", 32}, {"qc8w", 8}, {"qb4w", 4}}) {
    if (name == "layer/" + type) return TransformerSpec{1, 128, 128, bits};
    if (name == "decode/" + type) return TransformerSpec{30, 1, 512, bits};
  }
  return {};
}

Transformer::Transformer(const TransformerSpec& spec, size_t threads)
    : spec_(spec),
      w_(kOurs, threads),
      angles_(w_.input<float>(spec.tokens * kChannels)),
      output_(w_.input<float>(spec.tokens * kWidth)) {
  float* const mask = activations(spec.keys);
  for (size_t token = 0; token < spec.tokens; ++token)
    std::fill_n(mask + (token + 1) * spec.keys - (spec.tokens - token - 1), spec.tokens - token - 1, -INFINITY);
  mask_ = mask;
  for (size_t layer = 0; layer < spec.layers; ++layer) {
    output_ = binary(xnn_binary_add, output_, kWidth, attend(normalize(output_)), {spec.tokens, kWidth});
    output_ = binary(xnn_binary_add, output_, kWidth, feed_forward(normalize(output_)), {spec.tokens, kWidth});
  }
  if (spec.tokens == 1) w_.flops = 0;
  if (spec.tokens != 1) w_.weight_bytes = 0;
  w_.run = [this] {
    for (const auto& step : steps_) step();
  };
}

Transformer::~Transformer() { std::ranges::for_each(operators_, xnn_delete_operator); }

std::span<const float> Transformer::output() const { return {output_, spec_.tokens * kWidth}; }

xnn_operator_t& Transformer::add_operator() {
  xnn_operator_t& op = operators_.emplace_back();
  steps_.emplace_back([this, &op] { XNN_CALL(kOurs, xnn_run_operator, op, w_.pool); });
  return op;
}

float* Transformer::attend(const float* x) {
  const std::vector<float*> parts = project(x, kWidth, {kWidth, kKeyHeads * kChannels, kKeyHeads * kChannels});
  const auto cached = [&](const float* added) {
    const size_t size = spec_.tokens * kChannels;
    const size_t stride = spec_.keys * kChannels;
    auto* const cache = w_.input<float>(kKeyHeads * stride);
    const auto* const source = at<uint32_t>(transpose(added, spec_.tokens, kKeyHeads));
    steps_.emplace_back([=, this] {
      XNN_CALL(kOurs, xnn_run_copy_nc_x32, size, size, stride, kKeyHeads, source, at<uint32_t>(cache + stride - size),
               0, w_.pool);
    });
    return cache;
  };
  const float* const query = transpose(rotate(parts[0], kHeads), spec_.tokens, kHeads);
  const float* const key = cached(rotate(parts[1], kKeyHeads));
  const float* const value = cached(parts[2]);
  float* const y = activations(kWidth);
  // The heads that share a key are one member of a batch.
  xnn_operator_t& op = add_operator();
  XNN_CALL(kOurs, xnn_create_scaled_dot_product_attention_nhtc_f32, xnn_attention_logits_cap_type_none, nullptr, 0,
           &op);
  XNN_CALL(kOurs, xnn_reshape_scaled_dot_product_attention_nhtc_f32, op, kKeyHeads, kHeads / kKeyHeads, spec_.tokens, 1,
           spec_.keys, kChannels, kChannels, &w_.workspace_size, &w_.workspace_alignment, w_.pool);
  XNN_CALL(kOurs, xnn_setup_scaled_dot_product_attention_nhtc_f32, op, w_.workspace(), query, key, value,
           w_.input<float>(kChannels, 0.125, 0.125), mask_, y);
  w_.flops += static_cast<double>(4 * spec_.tokens * spec_.keys * kWidth);
  return project(transpose(y, kHeads, spec_.tokens), kWidth, {kWidth})[0];
}

float* Transformer::feed_forward(const float* x) {
  const std::vector<float*> parts = project(x, kWidth, {kHidden, kHidden});
  const Sizes shape = {spec_.tokens, kHidden};
  const float* const gate =
      binary(xnn_binary_multiply, parts[0], kHidden, unary(xnn_unary_sigmoid, parts[0], kHidden), shape);
  return project(binary(xnn_binary_multiply, gate, kHidden, parts[1], shape), kHidden, {kWidth})[0];
}

float* Transformer::normalize(const float* x) {
  const float* const squares = unary(xnn_unary_square, x, kWidth);
  float* const means = activations(1);
  const Sizes shape = {spec_.tokens, kWidth};
  const int64_t axis = 1;
  xnn_operator_t& op = add_operator();
  XNN_CALL(kOurs, xnn_create_reduce_nd, xnn_reduce_mean, xnn_datatype_fp32, nullptr, nullptr, 0, &op);
  XNN_CALL(kOurs, xnn_reshape_reduce_nd, op, 1, &axis, 2, shape.data(), &w_.workspace_size, &w_.workspace_alignment,
           w_.pool);
  XNN_CALL(kOurs, xnn_setup_reduce_nd, op, w_.workspace(), squares, means);
  const float* const unit =
      binary(xnn_binary_multiply, x, kWidth, unary(xnn_unary_reciprocal_square_root, means, 1), {spec_.tokens, 1});
  return binary(xnn_binary_multiply, unit, kWidth, w_.input<float>(kWidth, 0.5, 1.5), {kWidth});
}

std::vector<float*> Transformer::project(const float* x, size_t depth, const Sizes& widths) {
  const size_t tokens = spec_.tokens;
  auto* const bytes = at<int8_t>(activations(depth));
  auto* const ranges = static_cast<xnn_quantization_params*>(
      w_.scratch((tokens + XNN_EXTRA_QUANTIZATION_PARAMS) * sizeof(xnn_quantization_params)));
  if (spec_.weight_bits != 32) {
    xnn_operator_t& op = add_operator();
    XNN_CALL(kOurs, xnn_create_convert_nc_f32_qd8, 0, &op);
    XNN_CALL(kOurs, xnn_reshape_convert_nc_f32_qd8, op, tokens, depth, depth, depth, w_.pool);
    XNN_CALL(kOurs, xnn_setup_convert_nc_f32_qd8, op, x, bytes, ranges);
  }
  std::vector<float*> outputs;
  const auto largest = static_cast<float>(1 / std::sqrt(depth));
  for (const size_t width : widths) {
    const size_t count = depth * width;
    float* const y = outputs.emplace_back(activations(width));
    xnn_operator_t& op = add_operator();
    if (spec_.weight_bits == 32) {
      XNN_CALL(kOurs, xnn_create_fully_connected_nc_f32, depth, width, depth, width,
               w_.input<float>(count, -largest, largest), nullptr, -INFINITY, INFINITY, 0, nullptr, nullptr, &op);
      XNN_CALL(kOurs, xnn_reshape_fully_connected_nc_f32, op, tokens, w_.pool);
      XNN_CALL(kOurs, xnn_setup_fully_connected_nc_f32, op, x, y);
    } else if (spec_.weight_bits == 8) {
      const std::vector<float> scales(width, largest / INT8_MAX);
      XNN_CALL(kOurs, xnn_create_fully_connected_nc_qd8_f32_qc8w, depth, width, depth, width, scales.data(),
               w_.input<int8_t>(count), nullptr, -INFINITY, INFINITY, 0, nullptr, nullptr, &op);
      XNN_CALL(kOurs, xnn_reshape_fully_connected_nc_qd8_f32_qc8w, op, tokens, w_.pool);
      XNN_CALL(kOurs, xnn_setup_fully_connected_nc_qd8_f32_qc8w, op, bytes, y, ranges);
    } else {
      const std::vector<BFloat16> scales(count / kBlockSize, to_bfloat16(largest / 8));
      XNN_CALL(kOurs, xnn_create_fully_connected_nc_qd8_f32_qb4w, depth, width, depth, width, kBlockSize, 8,
               at<uint16_t>(scales.data()), w_.input<uint8_t>(count / 2), nullptr, -INFINITY, INFINITY, 0, nullptr,
               nullptr, &op);
      XNN_CALL(kOurs, xnn_reshape_fully_connected_nc_qd8_f32_qb4w, op, tokens, w_.pool);
      XNN_CALL(kOurs, xnn_setup_fully_connected_nc_qd8_f32_qb4w, op, bytes, y, ranges);
      w_.weight_bytes += scales.size() * sizeof(BFloat16);
    }
    w_.flops += static_cast<double>(2 * tokens * count);
    w_.weight_bytes += count * spec_.weight_bits / 8;
  }
  return outputs;
}

float* Transformer::rotate(const float* x, size_t heads) {
  float* const y = activations(heads * kChannels);
  xnn_operator_t& op = add_operator();
  XNN_CALL(kOurs, xnn_create_rope_nthc_f32, 0, &op);
  XNN_CALL(kOurs, xnn_reshape_rope_nthc_f32, op, 1, spec_.tokens, heads, kChannels, w_.pool);
  XNN_CALL(kOurs, xnn_setup_rope_nthc_f32, op, x, angles_, y);
  return y;
}

float* Transformer::unary(xnn_unary_operator operation, const float* x, size_t channels) {
  float* const y = activations(channels);
  steps_.emplace_back([=, this] {
    XNN_CALL(kOurs, xnn_run_unary_elementwise_nc, operation, xnn_datatype_fp32, xnn_datatype_fp32, nullptr, nullptr,
             nullptr, 0, spec_.tokens, channels, channels, channels, w_.pool, x, y);
  });
  return y;
}

float* Transformer::binary(xnn_binary_operator operation, const float* a, size_t channels, const float* b,
                           const Sizes& b_shape) {
  float* const y = activations(channels);
  const Sizes shape = {spec_.tokens, channels};
  steps_.emplace_back([=, this] {
    XNN_CALL(kOurs, xnn_run_binary_elementwise_nd, operation, xnn_datatype_fp32, nullptr, nullptr, nullptr, 0, 2,
             shape.data(), b_shape.size(), b_shape.data(), a, b, y, w_.pool);
  });
  return y;
}

float* Transformer::transpose(const float* x, size_t rows, size_t columns) {
  float* const y = activations(rows * columns * kChannels / spec_.tokens);
  const Sizes shape = {rows, columns, kChannels};
  const Sizes order = {1, 0, 2};
  steps_.emplace_back(
      [=, this] { XNN_CALL(kOurs, xnn_run_transpose_nd_x32, x, y, 3, shape.data(), order.data(), 0, w_.pool); });
  return y;
}

}  // namespace weebill::bench
