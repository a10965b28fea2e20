#pragma once

#include <xnnpack.h>

#include <cstddef>

#include "base/memory.h"
#include "operators/attention/attention_problem.h"
#include "operators/operator.h"

namespace weebill {

/// The members are in the order in which the C API takes them.
struct AttentionShape {
  size_t batch_size;
  size_t query_heads;
  size_t query_tokens;
  size_t key_value_heads;
  size_t key_value_tokens;
  size_t query_key_channels;
  size_t value_channels;

  [[nodiscard]] Status validate() const;
};

/// Scaled dot-product attention, in FP32. It packs nothing, and its memory grows no faster than the keys do.
class Attention final : public Operator {
 public:
  // As the C API has them.
  Status create(Element element, xnn_attention_logits_cap_type cap_type, const void* cap_params);
  Status reshape(const AttentionShape& shape);
  Status setup(const void* query, const void* key, const void* value, const void* scale, const void* mask,
               void* output);

  /// In place of all three. Others may use the `scratch` memory between runs. Without it, it has its own.
  Status plan(const AttentionProblem& problem, Buffer* scratch);
  void point_at(const AttentionOperands& operands) { operands_ = operands; }

  bool is_empty() const override { return problem_.images == 0; }
  void run(const Threads& threads) const override;

 private:
  bool has_few_rows() const;
  size_t row_cycles() const;
  void run_blocks(const Threads& threads) const;
  void run_chunks(const Threads& threads) const;

  AttentionProblem problem_;
  AttentionOperands operands_;
  /// Of the rows of each key head, or with few rows, of its keys.
  size_t parts_ = 0;
  size_t max_tasks_ = 0;
  /// It has so many floats for each task, and then the chunks' partial results.
  Buffer* scratch_ = nullptr;
  size_t task_floats_ = 0;
  Buffer own_scratch_;
};

}  // namespace weebill
