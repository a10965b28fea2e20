#include "builder/random.h"

#include <numbers>

#include "graph/primitives/random.h"

namespace weebill::builder {

Random::Random(Builder& builder, std::optional<uint32_t> seed)
    : builder_(builder),
      seed_(seed.value_or(bits_as<uint32_t>(static_cast<float>(builder.model().operators.size()) + 0.5F))) {}

Tensor Random::uniform(Tensor sizes) {
  const Tensor runs = builder_.state({Element::kInt64}, {});
  const Tensor numbers = apply(graph::kRandom, {seed_, streams_++}, {sizes, runs}, Type{Element::kFloat});
  builder_.save(runs + 1, runs);
  return numbers;
}

// By Box and Muller's transform.
Tensor Random::normal(Tensor sizes) {
  const Tensor radii = unary(xnn_unary_square_root, unary(xnn_unary_abs, unary(xnn_unary_log, 1 - uniform(sizes)) * 2));
  return radii * unary(xnn_unary_cosine, uniform(sizes) * (2 * std::numbers::pi));
}

Tensor Random::multinomial(Tensor logits, Tensor count) {
  logits = ensure_rank(cast(logits, Element::kFloat), 2);
  const Tensor bounds = expand_dims(cumulative_sum(softmax(logits, -1), 1), {1});
  const Tensor numbers = uniform(concatenate({size_of(logits, 0), count, builder_.list({1})}));
  const Tensor is_passed = binary(Elementwise::kLessOrEqual, slice(bounds, 2, 0, -1), numbers * slice(bounds, 2, -1));
  return reduce(Reduction::kSum, cast(is_passed, Element::kInt32), {2}, false);
}

}  // namespace weebill::builder
