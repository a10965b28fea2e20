#pragma once

#include <xnnpack.h>

#include <cstddef>

#include "microkernels/attention/attention.h"
#include "operators/gemm/packed_matrices.h"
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

  /// A group is one key and value head, with the rows of all the query heads that attend to it.
  size_t groups() const { return batch_size * key_value_heads; }
  size_t group_rows() const { return query_heads / key_value_heads * query_tokens; }

  [[nodiscard]] Status validate() const;
};

/// For operands that broadcast as in MatMul. There are then as many key and value heads as query heads.
struct AttentionLayout {
  /// How many matrices an operand moves on by for each batch and for each head.
  struct Steps {
    size_t batch;
    size_t head;
  };

  Steps query, key, value, mask;
  /// A mask has one row, or one for each query token.
  size_t mask_rows;
  /// Whether each key is [channels, tokens].
  bool transposes_keys;
};

/// Scaled dot-product attention. A few query rows at a time go through both GEMMs and the softmax between them, in
/// FP32, so the logits stay in the cache.
class Attention final : public Operator {
 public:
  /// Both types have FP32 inputs. The first has FP32 outputs too.
  Status create(const GemmType* logits_type, const GemmType* output_type, xnn_attention_logits_cap_type cap_type,
                const void* cap_params);
  Status reshape(const AttentionShape& shape);
  Status reshape(const AttentionShape& shape, const AttentionLayout& layout);
  Status setup(const void* query, const void* key, const void* value, const void* scale, const void* mask,
               void* output);

  bool is_empty() const override { return shape_.batch_size == 0; }
  void run(const Threads& threads) const override;

 private:
  size_t scratch_floats() const { return block_rows_ * (shape_.key_value_tokens + shape_.query_key_channels); }
  size_t matrix_of(size_t group, AttentionLayout::Steps steps) const {
    return group / shape_.key_value_heads * steps.batch + group % shape_.key_value_heads * steps.head;
  }
  void pack(size_t group, size_t slot) const;
  void attend(size_t group, Range blocks, size_t slot, size_t task) const;

  const GemmType* logits_type_ = nullptr;
  const GemmType* output_type_ = nullptr;
  AttentionRowKernels kernels_{};
  float cap_ = 0;

  AttentionShape shape_{};
  AttentionLayout layout_{};
  PackedMatrices keys_;
  PackedMatrices values_;
  size_t block_rows_ = 0;
  size_t group_blocks_ = 0;
  /// The scaled queries and the logits of a block, for each of the most tasks that a run will use.
  size_t max_tasks_ = 0;
  Buffer scratch_;

  const std::byte* query_ = nullptr;
  const void* scale_ = nullptr;
  const std::byte* mask_ = nullptr;
  std::byte* output_ = nullptr;
};

}  // namespace weebill
