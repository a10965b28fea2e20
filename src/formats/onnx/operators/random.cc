// The operators that draw random numbers.
#include "builder/random.h"

#include "formats/onnx/operators/operators.h"

namespace weebill::formats::onnx {
namespace {

Random random_of(Call& c) {
  return {c.builder, c.find("seed") != nullptr ? std::optional(bits_as<uint32_t>(c.real("seed", 0))) : std::nullopt};
}

Tensor sizes_of(Call& c) { return c[0] ? shape_of(c[0]) : c.builder.list(c.required("shape").integers); }

Element type_of(Call& c) { return c.element("dtype", c[0] ? c[0].element() : Element::kFloat); }

Tensor stretched(Call& c, Tensor numbers, double scale, double shift) {
  return cast((type_of(c) == Element::kDouble ? cast(numbers, Element::kDouble) : numbers) * scale + shift, type_of(c));
}

Results uniform(Call& c) {
  const double low = c.real("low", 0);
  return stretched(c, random_of(c).uniform(sizes_of(c)), c.real("high", 1) - low, low);
}

Results normal(Call& c) {
  return stretched(c, random_of(c).normal(sizes_of(c)), c.real("scale", 1), c.real("mean", 0));
}

Results bernoulli(Call& c) {
  return cast(less(random_of(c).uniform(sizes_of(c)), cast(c[0], Element::kFloat)), type_of(c));
}

Results multinomial(Call& c) {
  return cast(random_of(c).multinomial(c[0], c.builder.list({c.integer("sample_size", 1)})),
              c.element("dtype", Element::kInt32));
}

constexpr Translation kTranslations[] = {
    {"Bernoulli", bernoulli, {}, Halves::kKept},
    {"Multinomial", multinomial, {}, Halves::kKept},
    {"RandomNormal", normal},
    {"RandomNormalLike", normal, {}, Halves::kKept},
    {"RandomUniform", uniform},
    {"RandomUniformLike", uniform, {}, Halves::kKept},
};

}  // namespace

Translations random_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
