#pragma once

#include <cstddef>

#include "microkernels/attention/rope.h"
#include "operators/operator.h"

namespace weebill {

/// Rotates a [batch, tokens, heads, channels] tensor by [tokens, channels] weights.
class Rope final : public Operator {
 public:
  [[nodiscard]] Status create(RopeKernel RopeKernels::* kernel, size_t element_bytes);
  [[nodiscard]] Status reshape(size_t batch_size, size_t tokens, size_t heads, size_t channels);
  [[nodiscard]] Status setup(const void* input, const void* weights, void* output);

  bool is_empty() const override { return batch_size_ == 0; }
  void run(const Threads& threads) const override;

 private:
  RopeKernel kernel_ = nullptr;
  size_t element_bytes_ = 0;

  size_t batch_size_ = 0;
  size_t tokens_ = 0;
  size_t heads_ = 0;
  size_t channels_ = 0;

  const void* input_ = nullptr;
  const void* weights_ = nullptr;
  void* output_ = nullptr;
};

}  // namespace weebill
