#include "graph/patterns/patterns.h"
#include "graph/primitives/concatenate.h"
#include "graph/primitives/rope.h"
#include "graph/primitives/slice.h"
#include "graph/primitives/support/numbers.h"

namespace weebill::graph::patterns {
namespace {

constexpr Symbol x{"x"};
constexpr Symbol first_half{"first_half"};
constexpr Symbol second_half{"second_half"};
constexpr Symbol turned{"turned"};
constexpr Symbol cosines{"cosines"};
constexpr Symbol sines{"sines"};

/// Whether a slice takes the half of the last axis that starts at `start`, and nothing from other axes.
bool takes_half(NodeRef node, size_t start) {
  const SliceAttributes* slice = node.as(kSlice);
  const size_t channels = node.output().shape.from_end(0) * 2;
  if (slice == nullptr || slice->axes.count != 1 || node.has_input(3) ||
      !node.input().shape.is_last_axis(slice->axes.axes[0]) || node.output().shape.from_end(0) == kUnknown ||
      node.input().shape.from_end(0) != channels)
    return false;
  return std::cmp_equal(number_at(node.input(1)), start * channels / 2) &&
         (!node.has_input(4) || number_at(node.input(4)) == 1);
}

bool holds(const Match& match) {
  const PartialShape& shape = match.value(x).shape;
  const auto is_half_of_x = [&](Symbol half, size_t start) {
    const NodeRef node = match.producer(half);
    return node && node.inputs()[0] == match[x] && takes_half(node, start);
  };
  const auto is_table = [&](Symbol table) {
    const PartialShape& own = match.value(table).shape;
    return own.least_rank() >= 1 && own.least_rank() <= 4 && own.from_end(0) == shape.from_end(0);
  };
  return shape.has_rank(4) && is_half_of_x(first_half, 0) && is_half_of_x(second_half, 1) && is_table(cosines) &&
         is_table(sines) && shape.is_last_axis(match.producer(turned).as(kConcatenate)->axis);
}

Status rewrite(const Match& match) { return match.replace(kRope, {}, {match[x], match[cosines], match[sines]}); }

}  // namespace

constinit const Pattern kRotaryEmbedding{
    .formula = x * cosines + named(turned, op<kConcatenate>(unary<xnn_unary_negate>(second_half), first_half)) * sines,
    .holds = holds,
    .rewrite = rewrite,
};

}  // namespace weebill::graph::patterns
