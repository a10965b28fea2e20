// The operators that draw random numbers.
#include "graph/primitives/random.h"

#include <numbers>

#include "formats/onnx/operators/operators.h"
#include "formats/onnx/tensors.h"
#include "graph/primitives/cumulative_sum.h"

namespace weebill::formats::onnx {
namespace {

/// From 0 up to 1, and other numbers in each run. A node may have several `stream`s of them.
Tensor draw(Call& c, Tensor sizes, uint32_t stream = 0) {
  const Tensor runs = c.builder.state({Element::kInt64}, {});
  const auto unseeded = static_cast<float>(c.builder.model().operators.size()) + 0.5F;
  const Tensor numbers = apply(graph::kRandom, {bits_as<uint32_t>(c.real("seed", unseeded)), stream}, {sizes, runs},
                               Type{Element::kFloat});
  c.builder.save(runs + 1, runs);
  return numbers;
}

Tensor sizes_of(Call& c) { return c[0] ? shape_of(c[0]) : c.builder.list(c.required("shape").integers); }

Tensor as_told(Call& c, Tensor numbers, Element usual) {
  return cast(numbers, c.find("dtype") != nullptr ? element_of(c.integer("dtype", 0)) : usual);
}

Tensor as_told(Call& c, Tensor numbers) { return as_told(c, numbers, c[0] ? c[0].element() : Element::kFloat); }

Results uniform(Call& c) {
  const float low = c.real("low", 0);
  return as_told(c, draw(c, sizes_of(c)) * (c.real("high", 1) - low) + low);
}

/// By Box and Muller's transform.
Results normal(Call& c) {
  const Tensor radii =
      unary(xnn_unary_square_root, unary(xnn_unary_abs, unary(xnn_unary_log, 1 - draw(c, sizes_of(c))) * 2));
  const Tensor cosines = unary(xnn_unary_cosine, draw(c, sizes_of(c), 1) * (2 * std::numbers::pi));
  return as_told(c, radii * cosines * c.real("scale", 1) + c.real("mean", 0));
}

Results multinomial(Call& c) {
  const Tensor logits = ensure_rank(cast(c[0], Element::kFloat), 2);
  const Tensor bounds =
      expand_dims(apply(graph::kCumulativeSum, {false, false}, {softmax(logits, -1), c.builder.list({1})}), {1});
  const Tensor numbers = draw(c, concatenate({size_of(logits, 0), c.builder.list({c.integer("sample_size", 1), 1})}));
  const Tensor is_passed = binary(Elementwise::kLessOrEqual, slice(bounds, 2, 0, -1), numbers * slice(bounds, 2, -1));
  return as_told(c, reduce(Reduction::kSum, cast(is_passed, Element::kInt32), {2}, false), Element::kInt32);
}

constexpr Translation kTranslations[] = {
    {"Bernoulli",
     [](Call& c) -> Results { return as_told(c, less(draw(c, sizes_of(c)), cast(c[0], Element::kFloat))); },
     {},
     Halves::kKept},
    {"Multinomial", multinomial, {}, Halves::kKept},
    {"RandomNormal", normal},
    {"RandomNormalLike", normal, {}, Halves::kKept},
    {"RandomUniform", uniform},
    {"RandomUniformLike", uniform, {}, Halves::kKept},
};

}  // namespace

Translations random_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
