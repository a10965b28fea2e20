// Constants, shapes, and the operators that only move elements.
#include "builder/indexing.h"
#include "builder/tensorflow.h"
#include "formats/graphdef/call.h"
#include "graph/primitives/depth_to_space.h"
#include "graph/primitives/expand.h"
#include "graph/primitives/range.h"
#include "graph/primitives/reshape.h"

namespace weebill::formats::graphdef {
namespace {

Results identity(Call& c) {
  c.ignore({"message", "shape"});
  return Operand(c[0]).tensor;
}

Tensor as_sizes(Call& c, Tensor sizes) { return cast(sizes, c.element("out_type", Element::kInt32)); }

Results shapes(Call& c) {
  Tensors results;
  for (const Tensor x : c.inputs) results.push_back(as_sizes(c, shape_of(x)));
  return results;
}

Results concatenation(Call& c, bool has_axis_first) {
  if (c.inputs.size() < 2) refuse("it has ", c.inputs.size(), " inputs");
  const ptrdiff_t first = has_axis_first ? 1 : 0;
  return concatenate({c.inputs.begin() + first, c.inputs.end() - 1 + first},
                     c.axis(has_axis_first ? 0 : c.inputs.size() - 1));
}

Results pack(Call& c) {
  const int64_t axis = c.integer("axis", 0);
  Tensors parts;
  for (const Tensor x : c.inputs) parts.push_back(expand_dims(x, {axis}));
  return concatenate(parts, axis);
}

size_t count_of(Call& c, std::string_view attribute) {
  const int64_t count = c.integer(attribute, 0);
  if (count < 1 || std::cmp_greater(count, kMaxNodes)) refuse("its ", attribute, " is ", count);
  return count;
}

Results unpack(Call& c) {
  const int64_t axis = c.integer("axis", 0);
  Tensors parts = split(c[0], axis, count_of(c, "num"));
  for (Tensor& part : parts) part = squeeze(part, {axis});
  return parts;
}

/// One size may be −1, for the rest.
Results split_by_sizes(Call& c) {
  const Tensor given = c.indices(1);
  const Tensor length = size_of(c[0], c.axis(2));
  const Tensor sizes = where(less(given, 0), length - reduce(Reduction::kSum, maximum(given, 0), {0}), given);
  const Tensor fits = minimum(equal(reduce(Reduction::kSum, sizes, {0}), length), less(-1, sizes));
  return split(c[0], c.axis(2), count_of(c, "num_split"), provided(sizes, fits, "its sizes don't make up its axis"));
}

Results strided_slicing(Call& c) {
  return slice_strided(c[0], c.indices(1), c.indices(2), c.indices(3),
                       {c.integer("begin_mask", 0), c.integer("end_mask", 0), c.integer("ellipsis_mask", 0),
                        c.integer("new_axis_mask", 0), c.integer("shrink_axis_mask", 0)});
}

Results padding(Call& c) { return pad(c[0], pads_of(c.indices(1)), c[2]); }

/// A negative count keeps that whole side.
Results band(Call& c) {
  const Tensor depth =
      expand_dims(count_to(as_scalar(size_of(c[0], -2))), {1}) - count_to(as_scalar(size_of(c[0], -1)));
  const auto is_within = [](Tensor count, Tensor distance) {
    return maximum(less(count, 0), less(distance - 1, count));
  };
  return where(minimum(is_within(c.indices(1), depth), is_within(c.indices(2), 0 - depth)), c[0], 0);
}

Results broadcast_shapes(Call& c) {
  const auto of_shape = [&](size_t input) { return filled(c.indices(input), 0, Element::kBool); };
  return cast(shape_of(maximum(of_shape(0), of_shape(1))), c[0].element());
}

Results gathering(Call& c) {
  c.ignore({"validate_indices"});
  const int64_t batch = c.integer("batch_dims", 0);
  return apply(graph::kGather, {c[2] ? c.axis(2) : 0, batch < 0 ? batch + static_cast<int64_t>(c[1].rank()) : batch},
               {c[0], c.indices(1)});
}

Results gather_by_coordinates(Call& c) {
  c.choice("bad_indices_policy", {"DEFAULT", "ERROR"});
  return apply(graph::kGatherNd, {0, 0}, {c[0], c.indices(1)});
}

Results one_hot_encoding(Call& c) {
  return where(one_hot(c.indices(0), as_list(c[1]), c.integer("axis", -1)), as_scalar(c[2]), as_scalar(c[3]));
}

Tensor move_blocks(Call& c, const graph::OpWith<graph::BlockAttributes>& op) {
  const int64_t size = c.integer("block_size", 0);
  if (size < 2 || size > UINT16_MAX) refuse("its block_size is ", size);
  const auto move = [&](Tensor x) { return apply(op, {static_cast<uint32_t>(size)}, {x}); };
  return c.has_channels_first() ? to_channels_first(move(to_channels_last(c[0], 4)), 4) : move(c[0]);
}

/// The older operators have square blocks, whose size is an attribute.
template <Tensor (*kMove)(Tensor, const Tensors&, Tensor)>
Results move_batch(Call& c) {
  if (!c[2]) return kMove(c[0], Tensors(2, c.builder.list({c.integer("block_size", 0)})), c.indices(1));
  return kMove(c[0], split(c.indices(1), 0, std::min<int64_t>(c[1].size(0), kMaxRank)), c.indices(2));
}

Results constant(Call& c) { return c.constant(c.builder, "value"); }

constexpr Translation move(std::string_view type, Results (*translate)(Call&)) { return {type, translate, true}; }

constexpr Translation kRows[] = {
    move("BatchToSpace", move_batch<batch_to_space>),
    move("BatchToSpaceND", move_batch<batch_to_space>),
    move("BroadcastArgs", broadcast_shapes),
    move("BroadcastTo", [](Call& c) -> Results { return ensure_shape(expand(c[0], c.indices(1)), c.indices(1)); }),
    move("CheckNumerics", identity),
    move("Concat", [](Call& c) { return concatenation(c, true); }),
    move("ConcatV2", [](Call& c) { return concatenation(c, false); }),
    move("Const", constant),
    move("DepthToSpace", [](Call& c) -> Results { return move_blocks(c, graph::kDepthToSpace); }),
    move("EnsureShape", identity),
    move("ExpandDims", [](Call& c) -> Results { return expand_dims(c[0], {c.axis(1)}); }),
    move("Fill", [](Call& c) -> Results { return expand(as_scalar(c[1]), c.indices(0)); }),
    move("Gather", gathering),
    move("GatherNd", gather_by_coordinates),
    move("GatherV2", gathering),
    move("Identity", identity),
    move("IdentityN", [](Call& c) -> Results { return c.inputs; }),
    move("MatrixBandPart", band),
    move("MirrorPad", [](Call& c) -> Results { return pad_by_mirror(c, c[0], 1); }),
    move("OneHot", one_hot_encoding),
    move("OnesLike", [](Call& c) -> Results { return filled(shape_of(c[0]), 1, c[0].element()); }),
    move("Pack", pack),
    move("Pad", padding),
    move("PadV2", padding),
    move("PlaceholderWithDefault", identity),
    move("PreventGradient", identity),
    move("Range", [](Call& c) -> Results { return apply(graph::kRange, {}, {c[0], c[1], c[2]}); }),
    move("Rank", [](Call& c) -> Results { return as_sizes(c, as_scalar(rank_of(c[0]))); }),
    move("Reshape", [](Call& c) -> Results { return reshape(c[0], reshape(c.indices(1), Integers{-1})); }),
    move("ReverseV2", [](Call& c) -> Results { return reverse_along(c[0], c.indices(1)); }),
    move("Shape", shapes),
    move("ShapeN", shapes),
    move("Size", [](Call& c) -> Results { return as_sizes(c, as_scalar(product_of(shape_of(c[0])))); }),
    move("Slice", [](Call& c) -> Results { return slice_by_sizes(c[0], c.indices(1), c.indices(2)); }),
    move("Snapshot", identity),
    move("SpaceToBatch", move_batch<space_to_batch>),
    move("SpaceToBatchND", move_batch<space_to_batch>),
    move("SpaceToDepth", [](Call& c) -> Results { return move_blocks(c, graph::kSpaceToDepth); }),
    move("Split", [](Call& c) -> Results { return split(c[1], c.axis(0), count_of(c, "num_split")); }),
    move("SplitV", split_by_sizes),
    move("Squeeze",
         [](Call& c) -> Results { return apply(graph::kSqueeze, axis_list(c.integers("squeeze_dims")), {c[0]}); }),
    move("StopGradient", identity),
    move("StridedSlice", strided_slicing),
    move("Tile", [](Call& c) -> Results { return apply(graph::kTile, {}, {c[0], c.indices(1)}); }),
    move("Transpose", [](Call& c) -> Results { return transpose(c[0], c.constants(1)); }),
    move("Unpack", unpack),
    move("Where",
         [](Call& c) -> Results { return transpose(coordinates_of(nonzero_places(c[0]), shape_of(c[0])), {1, 0}); }),
    move("ZerosLike", [](Call& c) -> Results { return filled(shape_of(c[0]), 0, c[0].element()); }),
};

}  // namespace

Tensor pad_by_mirror(Call& c, Tensor x, size_t input) {
  const bool is_symmetric = c.choice("mode", {"REFLECT", "SYMMETRIC"}) == 1;
  return pad(x, pads_of(c.indices(input)), {}, is_symmetric ? graph::Border::kSymmetric : graph::Border::kReflect);
}

Translations move_operators() { return kRows; }

}  // namespace weebill::formats::graphdef
