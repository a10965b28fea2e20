#include "operators/attention/attention.h"

#include <algorithm>

#include "dispatch/families.h"
#include "operators/split_range.h"
#include "operators/validation.h"

namespace weebill {
namespace {

constexpr size_t kMaxTasks = 32;

}  // namespace

Status AttentionShape::validate() const {
  WEEBILL_TRY(require_nonzero("query_heads", query_heads));
  WEEBILL_TRY(require_nonzero("query_tokens", query_tokens));
  if (key_value_heads != 1 && key_value_heads != query_heads) {
    return invalid("key_value_heads is %zu, and must be 1 or the %zu query_heads", key_value_heads, query_heads);
  }
  WEEBILL_TRY(require_nonzero("key_value_tokens", key_value_tokens));
  WEEBILL_TRY(require_nonzero("query_key_channels", query_key_channels));
  WEEBILL_TRY(require_nonzero("value_channels", value_channels));
  WEEBILL_TRY(require_addressable("the mask", {query_tokens, key_value_tokens, sizeof(float)}));
  return require_addressable("the query or the output", {batch_size, query_heads, query_tokens,
                                                         std::max(query_key_channels, value_channels), sizeof(float)});
}

Status Attention::create(const GemmType* logits_type, const GemmType* output_type,
                         xnn_attention_logits_cap_type cap_type, const void* cap_params) {
  logits_type_ = logits_type;
  output_type_ = output_type;
  kernels_ = output_type->output == Element::kHalf ? families::kAttention.best().f16 : families::kAttention.best().f32;
  if (cap_type != xnn_attention_logits_cap_type_tanh) return kSuccess;
  WEEBILL_TRY(require_pointer("cap_params", cap_params));
  cap_ = static_cast<const xnn_attention_logits_cap_tanh_params*>(cap_params)->cap;
  return require_scale("cap", cap_);
}

Status Attention::reshape(const AttentionShape& shape) {
  const AttentionLayout::Steps dense{shape.key_value_heads, 1};
  return reshape(shape, {dense, dense, dense, {0, 0}, shape.query_tokens, false});
}

Status Attention::reshape(const AttentionShape& shape, const AttentionLayout& layout) {
  using enum PackedMatrices::Order;
  WEEBILL_TRY(shape.validate());
  shape_ = shape;
  layout_ = layout;
  if (is_empty()) return kSuccess;
  const size_t tokens = shape.key_value_tokens;
  WEEBILL_TRY(keys_.plan({logits_type_}, shape.groups(), shape.query_key_channels, tokens,
                         layout.transposes_keys ? kDepthThenColumns : kColumnsThenDepth));
  WEEBILL_TRY(values_.plan({output_type_}, shape.groups(), tokens, shape.value_channels, kDepthThenColumns));

  const size_t tile_rows = keys_.gemm().panels.main.max_rows;
  const size_t cached_tiles = l2_cache_bytes() / 4 / sizeof(float) / tokens / tile_rows;
  block_rows_ = std::min(std::clamp<size_t>(cached_tiles, 4, 12) * tile_rows, shape.group_rows());
  group_blocks_ = divide_up(shape.group_rows(), block_rows_);
  max_tasks_ = std::min(shape.groups() * group_blocks_, kMaxTasks);
  return scratch_.reserve(CheckedSize(tokens + shape.query_key_channels) * block_rows_ * max_tasks_ * sizeof(float),
                          "the logits");
}

Status Attention::setup(const void* query, const void* key, const void* value, const void* scale, const void* mask,
                        void* output) {
  WEEBILL_TRY(require_pointer("query", query));
  WEEBILL_TRY(require_pointer("key", key));
  WEEBILL_TRY(require_pointer("value", value));
  WEEBILL_TRY(require_pointer("scale", scale));
  WEEBILL_TRY(require_pointer("mask", mask));
  WEEBILL_TRY(require_pointer("output", output));
  query_ = at(query);
  keys_.point_at(key);
  values_.point_at(value);
  scale_ = scale;
  mask_ = at(mask);
  output_ = at(output);
  return kSuccess;
}

void Attention::run(const Threads& threads) const {
  const size_t groups = shape_.groups();
  const size_t row_cycles = shape_.key_value_tokens * (shape_.query_key_channels + shape_.value_channels) / 16;
  const size_t tasks = std::min(threads.tasks_for(groups * shape_.group_rows() * row_cycles), max_tasks_);
  if (groups % threads.count() == 0 || groups >= tasks) {
    // Whole groups share the work out well enough, and their packed keys and values never leave one cache.
    const size_t parts = std::min(tasks, groups);
    threads.for_each(parts, [&](size_t task) {
      const Range some = even_part(groups, parts, task);
      for (size_t group = some.begin; group < some.end; ++group) {
        pack(group, task);
        attend(group, {0, group_blocks_}, task, task);
      }
    });
    return;
  }
  threads.for_each(groups, [&](size_t group) { pack(group, group); });
  threads.for_each(tasks, [&](size_t task) {
    for_each_outer_index(even_part(groups * group_blocks_, tasks, task), group_blocks_,
                         [&](size_t group, Range blocks) { attend(group, blocks, group, task); });
  });
}

void Attention::pack(size_t group, size_t slot) const {
  keys_.pack(matrix_of(group, layout_.key), keys_.all_panels(), slot);
  values_.pack(matrix_of(group, layout_.value), values_.all_panels(), slot);
}

void Attention::attend(size_t group, Range blocks, size_t slot, size_t task) const {
  const size_t element_bytes = output_type_->output_bytes();
  const size_t channels = shape_.query_key_channels;
  const size_t tokens = shape_.key_value_tokens;
  float* logits = scratch_.data<float>() + task * scratch_floats();
  float* queries = logits + block_rows_ * tokens;
  for (size_t block = blocks.begin; block < blocks.end; ++block) {
    const size_t first = group * shape_.group_rows() + block * block_rows_;
    const size_t first_query = matrix_of(group, layout_.query) * shape_.group_rows() + block * block_rows_;
    const size_t rows = std::min(block_rows_, shape_.group_rows() - block * block_rows_);
    for (size_t r = 0; r < rows; ++r) {
      kernels_.scale_query(channels, query_ + (first_query + r) * channels * element_bytes, scale_,
                           queries + r * channels);
    }
    keys_.multiply_dense(queries, rows, slot, logits);
    for (size_t r = 0; r < rows; ++r) {
      const size_t mask_row = matrix_of(group, layout_.mask) * layout_.mask_rows + (first + r) % layout_.mask_rows;
      kernels_.weigh(tokens, logits + r * tokens, mask_ + mask_row * tokens * element_bytes, cap_);
    }
    values_.multiply_dense(logits, rows, slot, output_ + first * shape_.value_channels * element_bytes);
  }
}

}  // namespace weebill
