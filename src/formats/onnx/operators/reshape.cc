// The operators that read or change a shape, or reorder axes.
#include "graph/primitives/reshape.h"
#include "formats/onnx/importer.h"
#include "formats/onnx/operators/operators.h"

namespace weebill::formats::onnx {
namespace {

Results shape(Call& c) {
  const int64_t start = c.integer("start", 0);
  const int64_t end = c.integer("end", INT64_MAX);
  return start == 0 && end == INT64_MAX ? shape_of(c[0]) : slice(shape_of(c[0]), 0, start, end);
}

Tensor with_axes(Call& c, const graph::OpWith<graph::AxisList>& op) {
  const Tensor axes = c.list("axes", 1);
  const std::optional<Integers> known = axes ? axes.integers() : Integers();
  return known ? apply(op, axis_list(*known), {c[0]}) : apply(op, {}, {c[0], axes});
}

int64_t block_size(Call& c) {
  const int64_t size = c.integer("blocksize", 0);
  if (size < 1 || size > INT32_MAX) refuse("its blocksize is ", size);
  return size;
}

Results depth_to_space(Call& c) {
  const Tensor block = c.builder.list({block_size(c)});
  const Tensor x = ensure_rank(c[0], 4);
  const Tensor channels = size_of(x, 1) / (block * block);
  const bool has_blocks_first = c.choice("mode", {"DCR", "CRD"}) == 0;
  const Tensor middle =
      has_blocks_first ? concatenate({block, block, channels}) : concatenate({channels, block, block});
  const Tensor blocks = reshape(x, concatenate({size_of(x, 0), middle, size_of(x, 2), size_of(x, 3)}));
  return flatten(transpose(blocks, has_blocks_first ? Integers{0, 3, 4, 1, 5, 2} : Integers{0, 1, 4, 2, 5, 3}),
                 {1, 2, 4});
}

Results space_to_depth(Call& c) {
  const Tensor block = c.builder.list({block_size(c)});
  const Tensor x = ensure_rank(c[0], 4);
  const Tensor blocks = reshape(
      x, concatenate({size_of(x, 0), size_of(x, 1), size_of(x, 2) / block, block, size_of(x, 3) / block, block}));
  return flatten(transpose(blocks, c.choice("mode", {"DCR", "CRD"}) == 0 ? Integers{0, 3, 5, 1, 2, 4}
                                                                         : Integers{0, 1, 3, 5, 2, 4}),
                 {1, 4, 5});
}

constexpr Translation kTranslations[] = {
    {"DepthToSpace", depth_to_space},
    {"Flatten", [](Call& c) -> Results { return flatten(c[0], {c.integer("axis", 1)}); }},
    {"Identity", [](Call& c) -> Results { return Operand(c[0]).tensor; }, {}, Halves::kKept, Takes::kAnything},
    {"Reshape", [](Call& c) -> Results { return reshape(c[0], c.list("shape", 1), c.flag("allowzero")); }},
    {"Shape", shape},
    {"Size", [](Call& c) -> Results { return reduce(Reduction::kProduct, shape_of(c[0]), {0}, false); }},
    {"SpaceToDepth", space_to_depth},
    {"Squeeze", [](Call& c) -> Results { return with_axes(c, graph::kSqueeze); }},
    {"Transpose",
     [](Call& c) -> Results {
       const Tensor y = c.find("perm") != nullptr ? transpose(c[0], c.integers("perm")) : reverse_axes(c[0]);
       return c.integers("perm", {1, 0}) == Integers{1, 0} ? c.importer.note_move(y, {c[0]}) : y;
     }},
    {"Unsqueeze", [](Call& c) -> Results { return with_axes(c, graph::kExpandDims); }},
};

}  // namespace

Translations reshape_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
