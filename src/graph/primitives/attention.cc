#include "graph/primitives/attention.h"

#include <cmath>

#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"
#include "graph/step.h"
#include "operators/attention/attention.h"

namespace weebill::graph {
namespace {

enum Input : uint8_t { kQuery, kKey, kValue, kMask, kScales };

Status check(NodeRef node) { return require_one_type(node, {Element::kFloat, Element::kHalf}); }

/// The operands as batches of matrices.
struct Problem {
  /// The axes before the matrices: each operand's, and the output's.
  Shape batches[4];
  Shape batch;
  size_t channels;
  size_t query_tokens;
  size_t key_tokens;
  size_t mask_rows;
  size_t mask_columns;
  size_t value_channels;
  /// The logits, once the mask has been added.
  size_t rows;
  size_t columns;
  bool has_key_rows;

  Status find(RankedNode node) {
    const Shape& query = node.input(kQuery).shape;
    const Shape& key = node.input(kKey).shape;
    const Shape& value = node.input(kValue).shape;
    const Shape mask = node.has_input(kMask) ? node.input(kMask).shape : Shape();
    has_key_rows = node.attributes<AttentionAttributes>().keys == AttentionAttributes::Keys::kRows;
    channels = query.from_end(0);
    query_tokens = query.from_end(1);
    key_tokens = key.from_end(has_key_rows ? 1 : 0);
    mask_rows = mask.from_end(1);
    mask_columns = mask.from_end(0);
    value_channels = value.from_end(0);
    batch = {};
    for (size_t index = 0; const Shape& shape : {query, key, value, mask}) {
      Shape& own = batches[index] = shape.batch();
      if (has_key_rows && index != kMask && shape.rank + 1 == query.rank) own.push(1);
      WEEBILL_TRY(broadcast(batch, own, batch));
      ++index;
    }
    Shape logits;
    if (std::min({query.rank, key.rank, value.rank}) < 2 ||
        sizes_differ(channels, key.from_end(has_key_rows ? 0 : 1)) ||
        broadcast({query_tokens, key_tokens}, {mask_rows, mask_columns}, logits) != kSuccess ||
        sizes_differ(logits[1], value.from_end(1))) {
      return invalid("the query %s, the key %s, the value %s and the mask %s don't fit", query.text().c_str(),
                     key.text().c_str(), value.text().c_str(), mask.text().c_str());
    }
    rows = logits[0];
    columns = logits[1];
    return node.has_input(kScales) ? require_shape("the scale", node.input(kScales).shape, {channels}) : kSuccess;
  }

  size_t heads(Input input) const { return batches[input].from_end(0); }
  static size_t images(const Shape& shape) { return shape.product(0, subtract_or_zero(shape.rank, 1)); }

  /// The operator needs something to multiply, a mask with a column for each key, and at most two axes to step along.
  bool suits_operator(bool has_mask) const {
    const auto is_regular = [&](const Shape& own) { return images(own) == 1 || images(own) == images(batch); };
    return channels != 0 && columns != 0 && rows == query_tokens && columns == key_tokens &&
           (!has_mask || mask_columns == columns) && std::ranges::all_of(batches, is_regular);
  }
};

Status infer(RankedNode node) {
  Problem problem{};
  WEEBILL_TRY(problem.find(node));
  Shape shape = problem.batch;
  shape.push(problem.rows);
  shape.push(problem.value_channels);
  node.output().shape = shape;
  return kSuccess;
}

class AttentionStep final : public Step {
  Status create(NodeRef node, const Settings& /*settings*/) override {
    using namespace gemm_types;
    const bool is_half = node.output().type.element == Element::kHalf;
    const xnn_attention_logits_cap_tanh_params params = {node.attributes<AttentionAttributes>().cap};
    op_.lift_api_limits();
    return op_.create(is_half ? &kF32F16 : &kF32, is_half ? &kF32F16ToF16 : &kF32,
                      params.cap == 0 ? xnn_attention_logits_cap_type_none : xnn_attention_logits_cap_type_tanh,
                      &params);
  }

  Status reshape(ShapedNode node) override {
    Problem& p = problem_;
    WEEBILL_TRY(p.find(node));
    // As floats, the zeros serve FP16 too.
    WEEBILL_TRY(row_.assign(p.columns, 0));
    WEEBILL_TRY(scales_.resize(p.channels));
    const float scale = node.attributes<AttentionAttributes>().scale;
    for (size_t channel = 0; channel < p.channels; ++channel)
      store_numbers(node.output().type.element, scales_.begin(), channel, 1, &scale);
    uses_operator_ = p.suits_operator(node.has_input(kMask));
    if (!uses_operator_) return kSuccess;

    // Heads that share their keys are one tall matrix to the operator, which then packs those once.
    const size_t heads = p.batch.from_end(0);
    const bool shares_keys = p.heads(kQuery) == heads && p.heads(kKey) * p.heads(kValue) * p.heads(kMask) == 1;
    const auto steps = [&](Input input) {
      const size_t matrices = shares_keys ? 1 : p.heads(input);
      return AttentionLayout::Steps{Problem::images(p.batches[input]) == 1 ? 0 : matrices, matrices == 1 ? 0U : 1U};
    };
    return op_.reshape(
        {Problem::images(p.batch), heads, p.rows, shares_keys ? 1 : heads, p.columns, p.channels, p.value_channels},
        {steps(kQuery), steps(kKey), steps(kValue), steps(kMask), p.mask_rows, !p.has_key_rows});
  }

  Status setup(ShapedNode node) override {
    if (!uses_operator_) return kSuccess;
    return op_.setup(node.input(kQuery).data, node.input(kKey).data, node.input(kValue).data,
                     node.has_input(kScales) ? node.input(kScales).data : scales_.begin(),
                     node.has_input(kMask) ? node.input(kMask).data : row_.begin(), node.output().data);
  }

  Status run(ShapedNode node, const Threads& threads) override {
    if (uses_operator_) {
      op_.run(threads);
    } else {
      for (size_t row = 0; row < problem_.batch.elements() * problem_.rows; ++row) attend_plainly(node, row);
    }
    return kSuccess;
  }

  void attend_plainly(ShapedNode node, size_t row) {
    const Problem& p = problem_;
    const AttentionAttributes& a = node.attributes<AttentionAttributes>();
    const auto element = [&](Input input, size_t height, size_t width, size_t y, size_t x) {
      const size_t matrix = broadcast_index(p.batches[input], p.batch, row / p.rows);
      return number_at<float>(node.input(input), (matrix * height + y % height) * width + x % width);
    };
    float largest = -INFINITY;
    for (size_t column = 0; column < p.columns; ++column) {
      float logit = 0;
      for (size_t channel = 0; channel < p.channels; ++channel) {
        logit += element(kQuery, p.query_tokens, p.channels, row % p.rows, channel) *
                 (node.has_input(kScales) ? number_at<float>(node.input(kScales), channel) : a.scale) *
                 (p.has_key_rows ? element(kKey, p.key_tokens, p.channels, column, channel)
                                 : element(kKey, p.channels, p.key_tokens, channel, column));
      }
      if (a.cap != 0) logit = a.cap * std::tanh(logit / a.cap);
      if (node.has_input(kMask)) logit += element(kMask, p.mask_rows, p.mask_columns, row % p.rows, column);
      largest = std::max(largest, row_[column] = logit);
    }
    float total = 0;
    for (float& weight : row_) total += weight = weight == INFINITY ? 1 : std::exp(weight - largest);
    for (size_t channel = 0; channel < p.value_channels; ++channel) {
      float sum = 0;
      for (size_t column = 0; column < p.columns; ++column)
        sum += row_[column] / total * element(kValue, p.columns, p.value_channels, column, channel);
      set_number(node.output(), row * p.value_channels + channel, sum);
    }
  }

  double multiply_adds(ShapedNode /*node*/) const override {
    return static_cast<double>(problem_.batch.elements() * problem_.rows) *
           static_cast<double>(problem_.columns * (problem_.channels + problem_.value_channels));
  }

  Problem problem_{};
  bool uses_operator_ = false;
  Attention op_;
  Array<float> scales_;
  /// The operator's mask where the node has none, or else the plain loops' logits.
  Array<float> row_;
};

}  // namespace

constinit decltype(kAttention) kAttention({
    .inputs = {kData, kData, kData, kOptional, kOptional},
    .check = check,
    .infer = infer,
    .lower = lower_to<AttentionStep>,
});

}  // namespace weebill::graph
