#pragma once

#include "builder/expressions.h"

namespace weebill::builder {

/// Draws FP32 numbers for one node, and others each time that it runs.
class Random {
 public:
  /// Without a seed, each node has its own.
  Random(Builder& builder, std::optional<uint32_t> seed);

  /// From 0 up to 1.
  Tensor uniform(Tensor sizes);
  Tensor normal(Tensor sizes);
  /// For each row of logits, `count` classes as INT32.
  Tensor multinomial(Tensor logits, Tensor count);

 private:
  Builder& builder_;
  uint32_t seed_;
  uint32_t streams_ = 0;
};

}  // namespace weebill::builder
