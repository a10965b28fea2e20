#include "operators/attention/attention_rows.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "dispatch/families.h"

namespace weebill {
namespace {

/// Beside a logit above kFarAbove, one with a mask below kFarBelow has a weight of exactly 0.
constexpr float kFarBelow = -1e30F;
constexpr float kFarAbove = -1e20F;

}  // namespace

CheckedSize AttentionRows::scratch_floats(const AttentionProblem& p) {
  const CheckedSize staged = CheckedSize(std::max({p.channels, p.value_channels, kMostRows})) * kChunkKeys;
  return (CheckedSize(p.channels) + p.value_channels + 2 * kChunkKeys) * kMostRows + staged;
}

AttentionRows::AttentionRows(const AttentionProblem& problem, const AttentionOperands& operands, float* scratch,
                             size_t image, size_t key_head, Range rows)
    : problem_(problem),
      operands_(operands),
      kernels_(families::kAttention.best()),
      typed_(problem.element == Element::kHalf ? kernels_.f16 : kernels_.f32),
      multiply_(families::kUnpacked.best()),
      transpose_(families::kMove.best().transpose),
      element_bytes_(problem.element == Element::kHalf ? sizeof(Half) : sizeof(float)),
      image_(image),
      key_head_(key_head),
      rows_(rows),
      columns_(round_up(rows.size(), kernels_.lanes)),
      shares_mask_((problem.mask.token == 0 || problem.queries == 1) && (problem.mask.head == 0 || problem.group == 1)),
      logits_(scratch),
      mask_(logits_ + kChunkKeys * columns_),
      queries_(mask_ + kChunkKeys * columns_),
      sums_(queries_ + problem.channels * columns_),
      staged_(sums_ + problem.value_channels * columns_) {}

/// In bytes, here for an operand that has the query's heads. `row` counts from the first of these rows.
size_t AttentionRows::offset_of(const AttentionProblem::Strides& strides, size_t row) const {
  const size_t token = (rows_.begin + row) / problem_.group;
  const size_t head = key_head_ * problem_.group + (rows_.begin + row) % problem_.group;
  return (image_ * strides.image + head * strides.head + token * strides.token) * element_bytes_;
}

Range AttentionRows::visible_keys(size_t row) const {
  const auto keys = static_cast<int64_t>(problem_.keys);
  const auto at_most_all = [&](int64_t key) { return static_cast<size_t>(std::clamp<int64_t>(key, 0, keys)); };
  const int64_t first =
      operands_.positions != nullptr ? operands_.positions[image_] : keys - static_cast<int64_t>(problem_.queries);
  const int64_t own = first + static_cast<int64_t>((rows_.begin + row) / problem_.group);
  return {problem_.keys_behind == 0 ? 0 : at_most_all(own + 1 - static_cast<int64_t>(problem_.keys_behind)),
          problem_.keys_ahead == 0 ? problem_.keys : at_most_all(own + static_cast<int64_t>(problem_.keys_ahead))};
}

AttentionRows::Matrix AttentionRows::floats_of(const void* data, const AttentionProblem::Strides& strides,
                                               size_t channels, Range keys) const {
  const std::byte* const first =
      at(data, (image_ * strides.image + key_head_ * strides.head + keys.begin * strides.token) * element_bytes_);
  if (problem_.element == Element::kFloat) return {at<float>(first), strides.token, strides.channel};
  if (strides.channel == 1) {
    for (size_t key = 0; key < keys.size(); ++key)
      typed_.load(channels, first + key * strides.token * element_bytes_, nullptr, 1, staged_ + key * channels);
    return {staged_, channels, 1};
  }
  for (size_t channel = 0; channel < channels; ++channel) {
    typed_.load(strides.token == 0 ? 1 : keys.size(), first + channel * strides.channel * element_bytes_, nullptr, 1,
                staged_ + channel * keys.size());
  }
  return {staged_, strides.token, keys.size()};
}

/// Memory serves one stream best. So where a token's heads lie together, each head takes one piece of them all.
Prefetch AttentionRows::share_of_chunk(const void* data, const AttentionProblem::Strides& strides, size_t channels,
                                       size_t chunk, size_t steps) const {
  const size_t count = std::min(subtract_or_zero(visible_keys(rows_.size() - 1).end, chunk * kChunkKeys), kChunkKeys);
  const bool has_heads_inside = strides.token == problem_.key_heads * channels && strides.head == channels;
  if (strides.channel != 1 || !(has_heads_inside || strides.token == channels)) return {};
  const size_t first = image_ * strides.image + chunk * kChunkKeys * strides.token +
                       key_head_ * (has_heads_inside ? count * channels : strides.head);
  return {bits_as<uintptr_t>(data) + first * element_bytes_, divide_up(count * channels * element_bytes_, steps)};
}

/// Leaves the scaled queries in `staged_`, as rows.
void AttentionRows::start() {
  for (size_t row = 0; row < rows_.size(); ++row) {
    typed_.load(problem_.channels, at(operands_.query, offset_of(problem_.query, row)), operands_.scales,
                problem_.scale, staged_ + row * problem_.channels);
  }
  std::fill_n(tops_, columns_, -FLT_MAX);
  std::fill_n(totals_, columns_, 0);
}

bool AttentionRows::stage_mask(Range keys) {
  if (operands_.mask == nullptr) return true;
  const size_t count = keys.size();
  const size_t rows = shares_mask_ ? 1 : rows_.size();
  float* const lines = shares_mask_ ? mask_ : staged_;
  for (size_t row = 0; row < rows; ++row) {
    const std::byte* const source =
        at(operands_.mask, offset_of(problem_.mask, row) + keys.begin * problem_.mask.channel * element_bytes_);
    float* const line = lines + row * count;
    typed_.load(problem_.mask.channel == 0 ? 1 : count, source, nullptr, 1, line);
    if (problem_.mask.channel == 0) std::fill_n(line + 1, count - 1, line[0]);
  }
  if (std::all_of(lines, lines + rows * count, [](float number) { return number < kFarBelow; }) &&
      std::all_of(tops_, tops_ + rows_.size(), [](float top) { return top > kFarAbove; }))
    return false;
  if (shares_mask_) return true;
  std::fill(lines + rows * count, lines + columns_ * count, 0);
  transpose_(matrix_transpose(columns_, count, count * sizeof(float), columns_ * sizeof(float), sizeof(float)), lines,
             mask_);
  return true;
}

void AttentionRows::weigh(Range keys) {
  int32_t begins[kMostRows];
  int32_t ends[kMostRows];
  const bool hides_some = visible_keys(rows_.size() - 1).begin > keys.begin || visible_keys(0).end < keys.end;
  for (size_t row = 0; hides_some && row < columns_; ++row) {
    const Range visible = visible_keys(row);
    begins[row] = static_cast<int32_t>(std::clamp(visible.begin, keys.begin, keys.end) - keys.begin);
    ends[row] = static_cast<int32_t>(std::clamp(visible.end, keys.begin, keys.end) - keys.begin);
  }
  kernels_.weigh({keys.size(), columns_, logits_, problem_.cap, operands_.mask == nullptr ? nullptr : mask_,
                  !shares_mask_, hides_some ? begins : nullptr, ends, tops_, totals_, factors_});
}

void AttentionRows::finish(size_t row, const float* sums, float total, float top) const {
  void* const output = at(operands_.output, offset_of(problem_.output, row));
  if (operands_.sinks != nullptr)
    total += std::exp(operands_.sinks[key_head_ * problem_.group + (rows_.begin + row) % problem_.group] - top);
  const bool is_zero = total == 0 ? problem_.blind_queries != BlindQueries::kNan || problem_.keys == 0
                                  : std::isnan(total) && problem_.blind_queries == BlindQueries::kZero;
  if (is_zero) {
    std::fill_n(at(output), problem_.value_channels * element_bytes_, std::byte{0});
  } else {
    typed_.store(problem_.value_channels, sums, 1 / total, output);
  }
}

void AttentionRows::attend() {
  const size_t channels = problem_.channels;
  const size_t value_channels = problem_.value_channels;
  const size_t line_bytes = columns_ * sizeof(float);
  start();
  std::fill(staged_ + rows_.size() * channels, staged_ + columns_ * channels, 0);
  if (channels != 0)
    transpose_(matrix_transpose(columns_, channels, channels * sizeof(float), line_bytes, sizeof(float)), staged_,
               queries_);

  const size_t first = visible_keys(0).begin;
  const size_t count = subtract_or_zero(visible_keys(rows_.size() - 1).end, first);
  const size_t chunks = divide_up(count, kChunkKeys);
  if (chunks == 0) std::fill_n(sums_, value_channels * columns_, 0);
  for (size_t chunk = 0; chunk < chunks; ++chunk) {
    const Range part = even_part(count, chunks, chunk);
    const Range keys{first + part.begin, first + part.end};
    if (!stage_mask(keys)) continue;
    const Matrix key = floats_of(operands_.key, problem_.key, channels, keys);
    multiply_.by_rows({keys.size(), channels, columns_, key.data, key.token_stride, key.channel_stride, queries_,
                       columns_, logits_, columns_});
    weigh(keys);
    const Matrix value = floats_of(operands_.value, problem_.value, value_channels, keys);
    multiply_.by_rows({value_channels, keys.size(), columns_, value.data, value.channel_stride, value.token_stride,
                       logits_, columns_, sums_, columns_, 1, chunk != 0, factors_});
  }
  transpose_(matrix_transpose(value_channels, columns_, line_bytes, value_channels * sizeof(float), sizeof(float)),
             sums_, staged_);
  for (size_t row = 0; row < rows_.size(); ++row) finish(row, staged_ + row * value_channels, totals_[row], tops_[row]);
}

void AttentionRows::attend_chunk(size_t chunk, bool follows, float* partials) {
  const size_t channels = problem_.channels;
  const size_t stride = partial_floats(problem_);
  const size_t end = std::min((chunk + 1) * kChunkKeys, visible_keys(rows_.size() - 1).end);
  const Range keys{std::min(std::max(chunk * kChunkKeys, visible_keys(0).begin), end), end};
  start();
  if (keys.size() == 0) {
    std::fill_n(partials, rows_.size() * stride, 0);
  } else {
    std::copy_n(staged_, rows_.size() * channels, queries_);
    stage_mask(keys);
    std::fill_n(logits_, keys.size() * columns_, 0);
    const auto fetching = [&](const void* data, const AttentionProblem::Strides& strides, size_t width) {
      Prefetch own = follows ? Prefetch() : share_of_chunk(data, strides, width, chunk, 1);
      fetch_steps(own, 1);
      return share_of_chunk(data, strides, width, chunk + 1, keys.size());
    };
    const Matrix key = floats_of(operands_.key, problem_.key, channels, keys);
    multiply_.by_columns({rows_.size(), channels, keys.size(), queries_, channels, 1, key.data, key.token_stride,
                          logits_, 1, columns_, false, nullptr, fetching(operands_.key, problem_.key, channels)});
    weigh(keys);
    const Matrix value = floats_of(operands_.value, problem_.value, problem_.value_channels, keys);
    multiply_.by_rows({rows_.size(), keys.size(), problem_.value_channels, logits_, 1, columns_, value.data,
                       value.token_stride, partials, stride, 1, false, nullptr,
                       fetching(operands_.value, problem_.value, problem_.value_channels)});
  }
  for (size_t row = 0; row < rows_.size(); ++row) {
    partials[(row + 1) * stride - 2] = totals_[row];
    partials[(row + 1) * stride - 1] = tops_[row];
  }
}

void AttentionRows::merge_chunks(size_t chunks, float* partials) const {
  const size_t stride = partial_floats(problem_);
  const size_t chunk_stride = rows_.size() * stride;
  for (size_t row = 0; row < rows_.size(); ++row) {
    const float* const sums = partials + row * stride;
    // Each chunk's top becomes its share.
    float* const tops = partials + (row + 1) * stride - 1;
    float top = -FLT_MAX;
    for (size_t chunk = 0; chunk < chunks; ++chunk) top = std::max(top, tops[chunk * chunk_stride]);
    for (size_t chunk = 0; chunk < chunks; ++chunk)
      tops[chunk * chunk_stride] = std::exp(tops[chunk * chunk_stride] - top);
    multiply_.by_rows({1, chunks, stride - 1, tops, 0, chunk_stride, sums, chunk_stride, staged_, 0});
    finish(row, staged_, staged_[stride - 2], top);
  }
}

}  // namespace weebill
