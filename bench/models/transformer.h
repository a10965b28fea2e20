// Layers of a Llama-like decoder with SmolLM2-135M's sizes, from raw operators and on seeded weights.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "bench/support/workload.h"

namespace weebill::bench {

/// As its name describes it: "layer/TYPE" is one layer on a prompt of 128 tokens, and "decode/TYPE" all 30 on one token
/// after 511. The type is that of the weights: f32, qc8w or qb4w.
struct TransformerSpec {
  /// None for any other name.
  static std::optional<TransformerSpec> named(const std::string& name);

  size_t layers;
  size_t tokens;
  size_t keys;
  size_t weight_bits;
};

class Transformer {
 public:
  Transformer(const TransformerSpec& spec, size_t threads);
  ~Transformer();

  /// It states its FLOPs, or for one token the bytes of its weights.
  const Workload& workload() const { return w_; }
  std::span<const float> output() const;

 private:
  using Sizes = std::vector<size_t>;

  /// Each adds steps, and gives their result. Tensors are [tokens, channels] unless they say otherwise.
  float* attend(const float* x);
  float* feed_forward(const float* x);
  float* normalize(const float* x);
  /// Products that read one input.
  std::vector<float*> project(const float* x, size_t depth, const Sizes& widths);
  float* rotate(const float* x, size_t heads);
  float* unary(xnn_unary_operator operation, const float* x, size_t channels);
  float* binary(xnn_binary_operator operation, const float* a, size_t channels, const float* b, const Sizes& b_shape);
  /// From [rows, columns, a head's channels] to [columns, rows, the same].
  float* transpose(const float* x, size_t rows, size_t columns);

  float* activations(size_t channels) {
    return static_cast<float*>(w_.scratch(spec_.tokens * channels * sizeof(float)));
  }
  /// For an operator that is about to be created, and then runs as the next step.
  xnn_operator_t& add_operator();

  TransformerSpec spec_;
  Workload w_;
  std::deque<xnn_operator_t> operators_;
  std::vector<std::function<void()>> steps_;
  const float* angles_;
  const float* mask_ = nullptr;
  const float* output_;
};

}  // namespace weebill::bench
