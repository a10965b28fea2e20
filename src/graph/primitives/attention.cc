#include "graph/primitives/attention.h"

#include "graph/primitives/support/axes.h"
#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"
#include "graph/step.h"
#include "operators/attention/attention.h"

namespace weebill::graph {
namespace {

enum Input : uint8_t { kQuery, kKey, kValue, kMask, kScales, kPositions, kSinks };
constexpr size_t kOutputLayout = 3;

Status check(NodeRef node) {
  const auto& a = node.attributes<AttentionAttributes>();
  if (a.keys == AttentionAttributes::Keys::kColumns && a.layouts[kKey] != HeadLayout::kHeadsFirst)
    return invalid("keys that are columns have no other layout");
  WEEBILL_TRY(require_indices(node, {kPositions}));
  if (!node.input().type.is_float() || (node.has_input(kSinks) && node.input(kSinks).type != Type{Element::kFloat}))
    return refuse_types(node);
  return require_movable(node, std::min<size_t>(node->input_count, kPositions));
}

/// An operand as [images..., heads, tokens, channels], whatever its layout.
struct Operand {
  Shape images;
  size_t heads = 1;
  size_t tokens = 1;
  size_t channels = 1;
  /// They mean nothing until all sizes are known.
  AttentionProblem::Strides strides{};

  Operand() = default;
  Operand(const Shape& shape, HeadLayout layout, bool lacks_heads = false) {
    const auto take = [&](size_t depth, size_t& stride) {
      if (depth >= shape.rank) return size_t{1};
      const size_t axis = layout == HeadLayout::kHeadsFirst ? shape.rank - 1 - depth
                                                            : kHeadAxes[static_cast<size_t>(layout)][3 - depth];
      stride = shape[axis] == 1 && depth != 0 ? 0 : shape.product(axis + 1, shape.rank);
      return shape[axis];
    };
    channels = take(0, strides.channel);
    tokens = take(1, strides.token);
    if (!lacks_heads) heads = take(2, strides.head);
    const size_t inner = lacks_heads ? 2 : 3;
    images = layout == HeadLayout::kHeadsFirst ? shape.first(subtract_or_zero(shape.rank, inner))
                                               : Shape{take(3, strides.image)};
    if (layout == HeadLayout::kHeadsFirst && images.elements() != 1)
      strides.image = shape.product(images.rank, shape.rank);
  }
};

struct Problem {
  Operand operands[4];
  /// The output's axes before its heads, and whether it has those.
  Shape images;
  bool has_heads = false;
  size_t heads = 1;
  /// The logits, once the mask has been added.
  Shape logits;

  Status find(RankedNode node) {
    const auto& a = node.attributes<AttentionAttributes>();
    const bool has_key_rows = a.keys == AttentionAttributes::Keys::kRows;
    const bool needs_four_axes = a.groups_heads || std::ranges::count(a.layouts, HeadLayout::kHeadsFirst) != 4;
    const Shape mask = node.has_input(kMask) ? node.input(kMask).shape : Shape();
    const auto misfit = [&] {
      return invalid("the query %s, the key %s, the value %s and the mask %s don't fit",
                     node.input(kQuery).shape.text().c_str(), node.input(kKey).shape.text().c_str(),
                     node.input(kValue).shape.text().c_str(), mask.text().c_str());
    };
    operands[kMask] = Operand(mask, HeadLayout::kHeadsFirst);
    has_heads = mask.rank > 2;
    for (const Input input : {kQuery, kKey, kValue}) {
      const Shape& shape = node.input(input).shape;
      if (shape.rank < 2 || (needs_four_axes && (shape.rank != 4 || mask.rank > 4))) return misfit();
      operands[input] = Operand(shape, a.layouts[input], has_key_rows && shape.rank + 1 == node.input().shape.rank);
      has_heads |= shape.rank > 2;
    }
    Operand& key = operands[kKey];
    if (!has_key_rows) {
      key.strides = {key.strides.image, key.strides.head, key.channels == 1 ? 0U : 1U, key.strides.token};
      std::swap(key.tokens, key.channels);
    }
    if (operands[kMask].channels == 1) operands[kMask].strides.channel = 0;
    WEEBILL_TRY(fits(a.groups_heads) ? kSuccess : misfit());
    if (node.has_input(kScales)) WEEBILL_TRY(require_shape("the scale", node.input(kScales).shape, {key.channels}));
    if (node.has_input(kSinks)) WEEBILL_TRY(require_shape("the list of sinks", node.input(kSinks).shape, {heads}));
    const size_t positions = node.has_input(kPositions) ? node.input(kPositions).shape.elements() : 1;
    if (positions == 1 || !sizes_differ(positions, images.elements())) return kSuccess;
    return invalid("it has %zu positions, for a batch of %zu", positions, images.elements());
  }

  bool fits(bool groups_heads) {
    const auto& [query, key, value, mask] = operands;
    images = {};
    Shape all_heads;
    for (const Operand& operand : operands) {
      const bool is_grouped = groups_heads && (&operand == &key || &operand == &value);
      if (broadcast(images, operand.images, images) != kSuccess ||
          (!is_grouped && broadcast(all_heads, {operand.heads}, all_heads) != kSuccess))
        return false;
    }
    heads = all_heads[0];
    if (broadcast({query.tokens, key.tokens}, {mask.tokens, mask.channels}, logits) != kSuccess ||
        sizes_differ(query.channels, key.channels) || sizes_differ(logits[1], value.tokens))
      return false;
    return !groups_heads || (!sizes_differ(key.heads, value.heads) && key.heads != 0 &&
                             (key.heads == kUnknown || !leaves_remainder(heads, key.heads)));
  }

  Shape output_shape(HeadLayout layout) const {
    Shape shape = images;
    if (has_heads) shape.push(heads);
    shape.push(logits[0]);
    shape.push(operands[kValue].channels);
    const Shape heads_first = shape;
    for (size_t axis = 0; layout != HeadLayout::kHeadsFirst && axis < 4; ++axis)
      shape[kHeadAxes[static_cast<size_t>(layout)][axis]] = heads_first[axis];
    return shape;
  }
};

Status infer(RankedNode node) {
  Problem problem;
  WEEBILL_TRY(problem.find(node));
  node.output().shape = problem.output_shape(node.attributes<AttentionAttributes>().layouts[kOutputLayout]);
  return kSuccess;
}

class AttentionStep final : public Step {
  Status create(NodeRef /*node*/, const Settings& settings) override {
    scratch_ = settings.scratch;
    return kSuccess;
  }

  Status reshape(ShapedNode node) override {
    const auto& a = node.attributes<AttentionAttributes>();
    WEEBILL_TRY(problem_.find(node));
    WEEBILL_TRY(positions_.resize(node.has_input(kPositions) ? problem_.images.elements() : 0));
    const auto& [query, key, value, mask] = problem_.operands;
    // The operator steps along one axis of images. Operands that broadcast along only some take a call for each.
    const size_t images = problem_.images.elements();
    const auto is_regular = [&](const Operand& each) {
      return each.images.elements() == 1 || each.images.elements() == images;
    };
    calls_ = std::ranges::all_of(problem_.operands, is_regular) ? 1 : images;
    output_ = Operand(node.output().shape, a.layouts[kOutputLayout]).strides;
    const size_t key_heads = key.heads == value.heads ? key.heads : problem_.heads;
    return op_.plan({node.output().type.element, node.has_input(kScales) ? 1 : a.scale, a.cap, a.keys_behind,
                     a.keys_ahead, a.blind_queries, images / calls_, key_heads, problem_.heads / key_heads,
                     problem_.logits[0], problem_.logits[1], query.channels, value.channels, query.strides, key.strides,
                     value.strides, mask.strides, output_},
                    scratch_);
  }

  Status run(ShapedNode node, const Threads& threads) override {
    // Far enough outside any keys, and safe to add to.
    constexpr int64_t kFar = int64_t{1} << 60;
    for (size_t image = 0; image < positions_.size(); ++image)
      positions_[image] =
          std::clamp(number_at(node.input(kPositions), image % node.input(kPositions).shape.elements()), -kFar, kFar);
    const size_t bytes = node.output().type.bytes();
    const auto data = [&](Input input) { return node.has_input(input) ? node.input(input).data : nullptr; };
    for (size_t call = 0; call < calls_; ++call) {
      const auto image_of = [&](Input input) -> const void* {
        const Operand& operand = problem_.operands[input];
        if (call == 0 || data(input) == nullptr) return data(input);
        return at(data(input), broadcast_index(operand.images, problem_.images, call) * operand.strides.image * bytes);
      };
      op_.point_at({image_of(kQuery), image_of(kKey), image_of(kValue),
                    at(node.output().data, call * output_.image * bytes), image_of(kMask), data(kScales),
                    positions_.empty() ? nullptr : &positions_[call], at<float>(data(kSinks))});
      op_.run(threads);
    }
    return kSuccess;
  }

  /// Keys that a window hides count too.
  double multiply_adds(ShapedNode /*node*/) const override {
    return static_cast<double>(problem_.images.elements() * problem_.heads * problem_.logits[0]) *
           static_cast<double>(problem_.logits[1] *
                               (problem_.operands[kKey].channels + problem_.operands[kValue].channels));
  }

  Problem problem_;
  AttentionProblem::Strides output_{};
  size_t calls_ = 1;
  Array<int64_t> positions_;
  Buffer* scratch_ = nullptr;
  Attention op_;
};

}  // namespace

constinit decltype(kAttention) kAttention({
    .inputs = {kData, kData, kData, kOptional, kOptional, kOptional, kOptional},
    .check = check,
    .infer = infer,
    .lower = lower_to<AttentionStep>,
});

}  // namespace weebill::graph
