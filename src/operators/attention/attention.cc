#include "operators/attention/attention.h"

#include <algorithm>

#include "dispatch/families.h"
#include "operators/attention/attention_rows.h"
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
  const size_t channels = std::max(query_key_channels, value_channels);
  WEEBILL_TRY(require_addressable("the key or the value",
                                  {batch_size, key_value_heads, key_value_tokens, channels, sizeof(float)}));
  WEEBILL_TRY(require_addressable("the mask", {query_tokens, key_value_tokens, sizeof(float)}));
  return require_addressable("the query or the output",
                             {batch_size, query_heads, query_tokens, channels, sizeof(float)});
}

Status Attention::create(Element element, xnn_attention_logits_cap_type cap_type, const void* cap_params) {
  problem_.element = element;
  if (cap_type != xnn_attention_logits_cap_type_tanh) return kSuccess;
  WEEBILL_TRY(require_pointer("cap_params", cap_params));
  problem_.cap = static_cast<const xnn_attention_logits_cap_tanh_params*>(cap_params)->cap;
  return require_scale("cap", problem_.cap);
}

Status Attention::reshape(const AttentionShape& shape) {
  WEEBILL_TRY(shape.validate());
  const auto dense = [](size_t heads, size_t tokens, size_t channels) {
    return AttentionProblem::Strides{heads * tokens * channels, tokens * channels, channels, 1};
  };
  return plan({.element = problem_.element,
               .cap = problem_.cap,
               .images = shape.batch_size,
               .key_heads = shape.key_value_heads,
               .group = shape.query_heads / shape.key_value_heads,
               .queries = shape.query_tokens,
               .keys = shape.key_value_tokens,
               .channels = shape.query_key_channels,
               .value_channels = shape.value_channels,
               .query = dense(shape.query_heads, shape.query_tokens, shape.query_key_channels),
               .key = dense(shape.key_value_heads, shape.key_value_tokens, shape.query_key_channels),
               .value = dense(shape.key_value_heads, shape.key_value_tokens, shape.value_channels),
               .mask = {0, 0, shape.key_value_tokens, 1},
               .output = dense(shape.query_heads, shape.query_tokens, shape.value_channels)},
              nullptr);
}

Status Attention::setup(const void* query, const void* key, const void* value, const void* scale, const void* mask,
                        void* output) {
  WEEBILL_TRY(require_pointer("query", query));
  WEEBILL_TRY(require_pointer("key", key));
  WEEBILL_TRY(require_pointer("value", value));
  WEEBILL_TRY(require_pointer("scale", scale));
  WEEBILL_TRY(require_pointer("mask", mask));
  WEEBILL_TRY(require_pointer("output", output));
  point_at({query, key, value, output, mask, scale});
  return kSuccess;
}

bool Attention::has_few_rows() const {
  return 2 * problem_.rows() <= families::kAttention.best().lanes && problem_.key.channel == 1;
}

Status Attention::plan(const AttentionProblem& problem, Buffer* scratch) {
  problem_ = problem;
  scratch_ = scratch != nullptr ? scratch : &own_scratch_;
  if (is_empty()) return kSuccess;
  const size_t heads = problem.images * problem.key_heads;
  parts_ = has_few_rows() ? divide_up(problem.keys, AttentionRows::kChunkKeys)
                          : divide_up(problem.rows(), AttentionRows::kMostRows);
  max_tasks_ = std::min(heads * std::max<size_t>(parts_, 1), kMaxTasks);
  const CheckedSize task_floats = AttentionRows::scratch_floats(problem);
  const CheckedSize partials =
      CheckedSize(has_few_rows() ? heads : 0) * parts_ * problem.rows() * AttentionRows::partial_floats(problem);
  WEEBILL_TRY(scratch_->reserve((task_floats * max_tasks_ + partials) * sizeof(float), "the logits"));
  task_floats_ = task_floats.value();
  return kSuccess;
}

size_t Attention::row_cycles() const { return problem_.keys * (problem_.channels + problem_.value_channels) / 16; }

void Attention::run(const Threads& threads) const { has_few_rows() ? run_chunks(threads) : run_blocks(threads); }

void Attention::run_blocks(const Threads& threads) const {
  const size_t heads = problem_.images * problem_.key_heads;
  const size_t lanes = families::kAttention.best().lanes;
  const size_t tasks = std::min(threads.tasks_for(heads * problem_.rows() * row_cycles()), max_tasks_);
  threads.for_each(tasks, [&](size_t task) {
    const Range blocks = even_part(heads * parts_, tasks, task);
    for (size_t block = blocks.begin; block < blocks.end; ++block) {
      const size_t head = block / parts_;
      const Range vectors = even_part(divide_up(problem_.rows(), lanes), parts_, block % parts_);
      AttentionRows(problem_, operands_, scratch_->data<float>() + task * task_floats_, head / problem_.key_heads,
                    head % problem_.key_heads, {vectors.begin * lanes, std::min(vectors.end * lanes, problem_.rows())})
          .attend();
    }
  });
}

void Attention::run_chunks(const Threads& threads) const {
  // Reading a key and its value takes as long as several rows' arithmetic.
  constexpr size_t kRowsOfReading = 4;
  const size_t heads = problem_.images * problem_.key_heads;
  const size_t chunk_floats = problem_.rows() * AttentionRows::partial_floats(problem_);
  float* const partials = scratch_->data<float>() + max_tasks_ * task_floats_;
  const auto rows_of = [&](size_t head, size_t task) {
    return AttentionRows(problem_, operands_, scratch_->data<float>() + task * task_floats_, head / problem_.key_heads,
                         head % problem_.key_heads, {0, problem_.rows()});
  };
  // The chunks go in the order of memory.
  const bool has_heads_inside = problem_.key.head < problem_.key.token;
  const size_t tasks =
      std::min(threads.tasks_for(heads * (problem_.rows() + kRowsOfReading) * row_cycles()), max_tasks_);
  threads.for_each(tasks, [&](size_t task) {
    const Range some = even_part(heads * parts_, tasks, task);
    for (size_t index = some.begin; index < some.end; ++index) {
      const size_t head = has_heads_inside ? index % heads : index / parts_;
      const size_t chunk = has_heads_inside ? index / heads : index % parts_;
      const bool follows = chunk != 0 && index - some.begin >= (has_heads_inside ? heads : 1);
      rows_of(head, task).attend_chunk(chunk, follows, partials + (head * parts_ + chunk) * chunk_floats);
    }
  });
  threads.for_each(1, [&](size_t task) {
    for (size_t head = 0; head < heads; ++head)
      rows_of(head, task).merge_chunks(parts_, partials + head * parts_ * chunk_floats);
  });
}

}  // namespace weebill
