// The gathers, ScatterND and NonZero.
#include "formats/onnx/importer.h"
#include "formats/onnx/operators/operators.h"
#include "graph/primitives/cumulative_sum.h"

namespace weebill::formats::onnx {
namespace {

Results scatter(Call& c) {
  constexpr size_t kMean = 5;
  const size_t reduction = c.choice("reduction", {"none", "add", "mul", "max", "min", "mean"});
  if (reduction != kMean) return apply(graph::kScatterNd, static_cast<graph::Update>(reduction), {c[0], c[1], c[2]});
  const Element wide = c[0].type().is_float() ? Element::kFloat : Element::kInt64;
  const auto sum = [&](Tensor data, Tensor updates) {
    return apply(graph::kScatterNd, graph::Update::kAdd, {data, c[1], updates});
  };
  const auto ones = [&](Tensor like) { return expand(c.builder.scalar(1, wide), shape_of(like)); };
  const Elementwise divide = wide == Element::kFloat ? Elementwise::kDivide : Elementwise::kFloorDivide;
  return cast(binary(divide, sum(cast(c[0], wide), cast(c[2], wide)), sum(ones(c[0]), ones(c[2]))), c[0].element());
}

Results non_zero(Call& c) {
  const Tensor is_set = binary(Elementwise::kNotEqual, flatten(c[0], {}), 0);
  const Tensor ones = cast(is_set, Element::kInt64);
  const Tensor count = size_of(is_set, 0);
  const Tensor zero = c.builder.list({0});
  // Each element's index goes to its place in the list, and those of the zeros go past its end.
  const Tensor places = where(is_set, apply(graph::kCumulativeSum, {true, false}, {ones, zero}), count);
  const Tensor list =
      apply(graph::kScatterNd, {}, {expand(zero, count + 1), expand_dims(places, {1}), count_to(count)});
  Tensor rest = slice(list, zero, reduce(Reduction::kSum, ones, {0}));
  if (c[0].shape().has_rank(0)) return slice(expand_dims(rest, {0}), 0, 0, 0);
  const Tensor sizes = c[0].shape().has_rank() ? shape_of(c[0]) : at_full_rank(shape_of(c[0]));
  Tensors rows(sizes.size(0));
  for (int64_t axis = sizes.size(0); axis-- > 0; rest = rest / pick(sizes, 0, axis))
    rows[axis] = expand_dims(binary(Elementwise::kRemainder, rest, pick(sizes, 0, axis)), {0});
  if (c[0].shape().has_rank()) return concatenate(rows);
  return slice(concatenate(rows), size_of(sizes, 0) - rank_of(c[0]), size_of(sizes, 0));
}

constexpr Translation kTranslations[] = {
    {"Gather",
     [](Call& c) -> Results {
       const Tensor y = gather(c[0], c[1], c.integer("axis", 0));
       return c.integer("axis", 0) == 0 ? c.importer.note_move(y, {c[0], c[1]}) : y;
     }},
    {"GatherElements",
     [](Call& c) -> Results { return apply(graph::kGatherElements, {c.integer("axis", 0), 0}, {c[0], c[1]}); }},
    {"GatherND",
     [](Call& c) -> Results { return apply(graph::kGatherNd, {0, c.integer("batch_dims", 0)}, {c[0], c[1]}); }},
    {"NonZero", non_zero},
    {"ScatterND", scatter},
};

}  // namespace

Translations gather_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
