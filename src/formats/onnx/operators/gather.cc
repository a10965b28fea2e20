// The gathers and ScatterND.
#include "graph/primitives/gather.h"
#include "formats/onnx/operators/operators.h"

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

constexpr Translation kTranslations[] = {
    {"Gather", [](Call& c) -> Results { return apply(graph::kGather, {c.integer("axis", 0), 0}, {c[0], c[1]}); }},
    {"GatherElements",
     [](Call& c) -> Results { return apply(graph::kGatherElements, {c.integer("axis", 0), 0}, {c[0], c[1]}); }},
    {"GatherND",
     [](Call& c) -> Results { return apply(graph::kGatherNd, {0, c.integer("batch_dims", 0)}, {c[0], c[1]}); }},
    {"ScatterND", scatter},
};

}  // namespace

Translations gather_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
