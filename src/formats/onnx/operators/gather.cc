// The gathers, the scatters, and the operators that find indices.
#include "builder/indexing.h"
#include "formats/onnx/importer.h"
#include "formats/onnx/operators/operators.h"

namespace weebill::formats::onnx {
namespace {

using graph::Update;

/// put(update, data, updates) is the scatter itself.
template <class Put>
Tensor scatter_as_told(Call& c, Put put) {
  constexpr size_t kMean = 5;
  const size_t reduction = c.choice("reduction", {"none", "add", "mul", "max", "min", "mean"});
  if (reduction != kMean) return put(static_cast<Update>(reduction), c[0], c[2]);
  const bool is_real = c[0].type().is_real();
  const Element wide = is_real || c[0].element() == Element::kUint64 ? c[0].element() : Element::kInt64;
  const Tensor counts = put(Update::kAdd, filled(shape_of(c[0]), 1, wide), filled(shape_of(c[2]), 1, wide));
  const Tensor sums = put(Update::kAdd, cast(c[0], wide), cast(c[2], wide));
  return cast(binary(is_real ? Elementwise::kDivide : Elementwise::kFloorDivide, sums, counts), c[0].element());
}

Results scatter_slices(Call& c) {
  return scatter_as_told(c, [&](Update update, Tensor data, Tensor updates) {
    return apply(graph::kScatterNd, update, {data, c[1], updates});
  });
}

Results scatter_elements(Call& c) {
  return scatter_as_told(c, [&](Update update, Tensor data, Tensor updates) {
    return apply(graph::kScatterElements, {c.integer("axis", 0), static_cast<uint64_t>(update)}, {data, c[1], updates});
  });
}

Results compress(Call& c) {
  const Tensor places = nonzero_places(ensure_rank(c[1], 1));
  return c.find("axis") != nullptr ? gather(c[0], places, c.integer("axis", 0)) : gather(flatten(c[0], {}), places);
}

Results one_hot_encoding(Call& c) {
  const Tensor depth = as_list(c[1]);
  const Tensor given = cast(c[0], Element::kInt64);
  const Tensor values = ensure_shape(c[2], c.builder.list({2}));
  const Tensor indices = where(less(given, 0), given + as_scalar(depth), given);
  return where(one_hot(indices, depth, c.integer("axis", -1)), pick(values, 0, 1), pick(values, 0, 0));
}

Results unique(Call& c) {
  const Tensor x = c.find("axis") != nullptr ? c[0] : flatten(c[0], {});
  const int64_t axis = c.integer("axis", 0);
  const Distinct distinct(flatten(transpose(around_axis(x, axis), {1, 0, 2}), {1}), c.flag("sorted", true));
  return Tensors{gather(x, distinct.firsts, axis), distinct.firsts, distinct.groups, distinct.counts};
}

constexpr Translation kTranslations[] = {
    {"Compress", compress},
    {"Gather",
     [](Call& c) -> Results {
       const Tensor y = gather(c[0], c[1], c.integer("axis", 0));
       return c.integer("axis", 0) == 0 ? c.importer.note_move(y, {c[0], c[1]}) : y;
     }},
    {"GatherElements",
     [](Call& c) -> Results { return apply(graph::kGatherElements, {c.integer("axis", 0), 0}, {c[0], c[1]}); }},
    {"GatherND",
     [](Call& c) -> Results { return apply(graph::kGatherNd, {0, c.integer("batch_dims", 0)}, {c[0], c[1]}); }},
    {"NonZero", [](Call& c) -> Results { return coordinates_of(nonzero_places(c[0]), shape_of(c[0])); }},
    {"OneHot", one_hot_encoding, {}, Halves::kLikeThirdInput},
    {"ReverseSequence",
     [](Call& c) -> Results {
       return reverse_sequences(c[0], c[1], c.integer("batch_axis", 1), c.integer("time_axis", 0));
     }},
    {"Scatter", scatter_elements},
    {"ScatterElements", scatter_elements},
    {"ScatterND", scatter_slices},
    {"Unique", unique},
};

}  // namespace

Translations gather_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
