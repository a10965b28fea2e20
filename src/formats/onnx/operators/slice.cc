// The operators that cut, join, pad and repeat tensors.
#include "formats/onnx/operators/operators.h"
#include "graph/primitives/expand.h"

namespace weebill::formats::onnx {
namespace {

Results splitting(Call& c) {
  const int64_t axis = c.integer("axis", 0);
  const size_t parts = c.node.outputs.size();
  const auto count = static_cast<int64_t>(parts);
  if (const int64_t stated = c.integer("num_outputs", count); stated != count)
    refuse("its num_outputs is ", stated, ", and it has ", count, " outputs");
  if (Tensor sizes = c.list("split", 1); sizes && sizes.shape().elements() != 0) {
    const Tensor is_valid = assertion(less(-1, sizes), "the size of a part is negative");
    sizes = ensure_shape(sizes, c.builder.list({count})) * cast(is_valid, sizes.element());
    return split(ensure_size(c[0], axis, reduce(Reduction::kSum, sizes, {0})), axis, parts, sizes);
  }
  if (c.find("num_outputs") == nullptr) return split(c[0], axis, parts);
  return split(c[0], axis, parts,
               expand((size_of(c[0], axis) + static_cast<double>(count - 1)) / static_cast<double>(count),
                      c.builder.list({count})));
}

Results padding(Call& c) {
  using enum graph::Border;
  const graph::Border border =
      std::array{kConstant, kReflect, kEdge, kWrap}[c.choice("mode", {"constant", "reflect", "edge", "wrap"})];
  const Tensor value = c.opset < 11 ? Operand(c.real("value", 0)).beside(c[0]) : c[2];
  Tensor x = c[0];
  Tensor pads = c.list("pads", 1);
  // Without axes, it must have amounts for all.
  if (const size_t count = graph::divide_size(pads.shape().elements(), 2); !c[3]) {
    if (count <= kMaxRank) x = ensure_rank(x, count);
    pads = ensure_shape(pads, rank_of(x) * 2);
  }
  return pad(x, pads, value && value.shape().elements() != 0 ? value : Tensor(), border, c[3]);
}

Results triangle(Call& c) {
  const Tensor diagonals = count_to(size_of(c[0], -1)) - expand_dims(count_to(size_of(c[0], -2)), {1});
  const Operand k = c[1] ? Operand(as_scalar(c[1])) : Operand(0);
  return where(c.flag("upper", true) ? less(diagonals, k) : less(k, diagonals), 0, c[0]);
}

constexpr Translation kTranslations[] = {
    {"Concat", [](Call& c) -> Results { return concatenate(c.inputs, c.integer("axis", 0)); }},
    {"Expand", [](Call& c) -> Results { return expand(c[0], c[1]); }},
    {"Pad", padding},
    {"Slice",
     [](Call& c) -> Results { return slice(c[0], c.list("starts", 1), c.list("ends", 2), c.list("axes", 3), c[4]); }},
    {"Split", splitting},
    {"Tile", [](Call& c) -> Results { return apply(graph::kTile, {}, {c[0], c[1]}); }},
    {"Trilu", triangle},
};

}  // namespace

Translations slice_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
