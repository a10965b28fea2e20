// With the other operators that only rearrange or repeat elements.
#include "formats/tflite/call.h"
#include "graph/primitives/expand.h"
#include "graph/primitives/range.h"
#include "graph/primitives/reshape.h"

namespace weebill::formats::tflite {
namespace {

/// An option that is 0 has been left out.
void require_count(const char* what, size_t count, int32_t option) {
  if (option != 0 && std::cmp_not_equal(count, option))
    refuse("it has ", count, " ", what, ", and its options say ", option);
}

/// The inputs in the output's type. Those with another scale keep their real numbers.
Tensors as_output(const Call& c) {
  Tensors parts;
  for (size_t index = 0; index < c.inputs.size(); ++index) {
    const bool rescales = c.stored(index).type().scaling != Scaling::kNone && !c.outputs[0].scales.empty() &&
                          c.stored(index).type() != c.outputs[0].type();
    parts.push_back(rescales ? encode(c[index], c.outputs[0]) : c.moved(index));
  }
  return parts;
}

Results concatenation(Call& c) { return concatenate(as_output(c), c.fused<schema::Concatenation>().axis()); }

Results pack(Call& c) {
  const int64_t axis = c.options<schema::Pack>().axis();
  require_count("inputs", c.inputs.size(), c.options<schema::Pack>().count());
  Tensors parts = as_output(c);
  for (Tensor& part : parts) part = expand_dims(part, {axis});
  const Tensor whole = concatenate(parts, axis);
  if (whole.shape().has_rank(1)) c.packed[whole] = parts;
  return whole;
}

Results unpack(Call& c) {
  const int64_t axis = c.options<schema::Unpack>().axis();
  require_count("outputs", c.outputs.size(), c.options<schema::Unpack>().count());
  Tensors parts = split(c.moved(0), axis, c.outputs.size());
  for (Tensor& part : parts) part = squeeze(part, {axis});
  return parts;
}

Results split_evenly(Call& c) {
  require_count("outputs", c.outputs.size(), c.options<schema::Split>().count());
  return split(c.moved(1), c.constants(0, 1)[0], c.outputs.size());
}

/// A size of −1 is the rest.
Results split_by_sizes(Call& c) {
  require_count("outputs", c.outputs.size(), c.options<schema::SplitV>().count());
  const int64_t axis = c.constants(2, 1)[0];
  const Tensor length = size_of(c.stored(0), axis);
  const auto total = [](Tensor sizes) { return reduce(Reduction::kSum, maximum(sizes, 0), {0}); };
  const Tensor given = c.indices(1);
  const Tensor sizes = where(less(given, 0), length - total(given), given);
  return split(ensure_size(c.moved(0), axis, total(sizes)), axis, c.outputs.size(), sizes);
}

Results reshaping(Call& c) {
  if (c.stored(1) && c.stored(1).shape().assuming_rank(1).rank == 1) return reshape(c.moved(0), c.stored(1));
  const Integers sizes = integers_in(c.options<schema::Reshape>().new_shape());
  // Old converters wrote a scalar's shape as [0].
  return reshape(c.moved(0), c.builder.list(sizes == Integers{0} ? Integers() : sizes));
}

Results shape(Call& c) {
  c.require_index_type(c.options<schema::ShapeOf>().type());
  return shape_of(c.stored(0));
}

Results broadcast(Call& c) { return ensure_shape(expand(c.moved(0), c.stored(1)), c.indices(1)); }

Results broadcast_shapes(Call& c) {
  const Tensor a = at_full_rank(c.indices(0));
  const Tensor b = at_full_rank(c.indices(1));
  const Tensor both = where(equal(a, 1), b, a);
  const Tensor rank = maximum(size_of(c.stored(0), 0), size_of(c.stored(1), 0));
  const Tensor fit = concatenate({maximum(equal(b, 1), equal(b, both)), less(rank, kMaxRank + 1)});
  return slice(provided(both, fit, "its shapes don't broadcast, or have too many dimensions"), kMaxRank - rank,
               size_of(both, 0));
}

/// Puts its third input between the elements.
Results dilate(Call& c) {
  Tensor x = c.plain(0);
  const Tensors steps = c.elements(1, x.rank());
  for (int64_t axis = 0; const Tensor given : steps) {
    const Tensor step = provided(given, less(0, given), "a dilation is not positive");
    const Tensor gaps = concatenate({c.builder.list({0}), step - 1});
    const Tensor spread =
        pad(expand_dims(x, {axis + 1}), gaps, c.plain(2), graph::Border::kConstant, c.builder.list({axis + 1}));
    const Tensor length = size_of(x, axis) * step;
    x = with_length(reshape(spread, shape_with(x, axis, length)), axis, maximum(length - step + 1, 0));
    ++axis;
  }
  return x;
}

Results fill(Call& c) { return expand(ensure_rank(c.moved(1), 0), c.stored(0)); }

}  // namespace

Translations reshape_concatenate_and_split_operators() {
  static constexpr Translation kRows[] = {
      {"BROADCAST_ARGS", {1, 1}, broadcast_shapes},
      {"BROADCAST_TO", {1, 5}, broadcast},
      {"CONCATENATION", {1, 7}, concatenation},
      {"DILATE", {1, 1}, dilate},
      {"EXPAND_DIMS",
       {1, 1},
       [](Call& c) -> Results { return apply(graph::kExpandDims, {}, {c.moved(0), c.stored(1)}); }},
      {"FILL", {1, 5}, fill},
      {"PACK", {1, 5}, pack},
      {"RANGE", {1, 2}, [](Call& c) -> Results { return apply(graph::kRange, {}, {c[0], c[1], c[2]}); }},
      {"RANK", {1, 1}, [](Call& c) -> Results { return squeeze(rank_of(c.stored(0)), {0}); }},
      {"RESHAPE", {1, 1}, reshaping},
      {"SHAPE", {1, 1}, shape},
      {"SPLIT", {1, 5}, split_evenly},
      {"SPLIT_V", {1, 3}, split_by_sizes},
      {"SQUEEZE",
       {1, 2},
       [](Call& c) -> Results { return squeeze(c.moved(0), integers_in(c.options<schema::Squeeze>().axes())); }},
      {"TILE", {1, 3}, [](Call& c) -> Results { return apply(graph::kTile, {}, {c.moved(0), c.stored(1)}); }},
      {"TRANSPOSE", {1, 9}, [](Call& c) -> Results { return transpose(c.moved(0), c.constants(1, kUnknown)); }},
      {"UNPACK", {1, 6}, unpack},
      {"ZEROS_LIKE", {1, 1}, [](Call& c) -> Results { return filled(shape_of(c.stored(0)), 0, c.outputs[0].element); }},
  };
  return kRows;
}

}  // namespace weebill::formats::tflite
