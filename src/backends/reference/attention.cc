#include "graph/primitives/attention.h"

#include "backends/reference/places.h"

namespace weebill::backends::reference {

namespace {

/// An operand's matrices.
class Matrices {
 public:
  Matrices(const Call& node, size_t input, bool lacks_heads = false)
      : reals_(node.reals(input)), shape_(node.input(input).shape) {
    if (!lacks_heads) return;
    shape_ = shape_.batch();
    for (const size_t size : {size_t{1}, node.input(input).shape.from_end(1), node.input(input).shape.from_end(0)})
      shape_.push(size);
  }

  /// Of the matrix that serves a place in the output. Rows and columns broadcast too.
  double operator()(const Place& place, size_t row, size_t column) const {
    Place own = place;
    own.sizes[own.rank - 2] = row;
    own.sizes[own.rank - 1] = column;
    return reals_[position_of(own, shape_)];
  }

 private:
  Reals reals_;
  Shape shape_;
};

}  // namespace

template <>
void formula<kAttention>(Call& node) {
  const auto [scale, cap, keys] = node.attributes<AttentionAttributes>();
  const bool has_key_rows = keys == AttentionAttributes::Keys::kRows;
  const auto lacks_heads = [&](size_t input) {
    return has_key_rows && node.input(input).shape.rank + 1 == node.input().shape.rank;
  };
  const Matrices query(node, 0);
  const Matrices key(node, 1, lacks_heads(1));
  const Matrices value(node, 2, lacks_heads(2));
  const Reals mask = node.reals(3);
  const Reals scales = node.has_input(4) ? node.reals(4) : Reals(node.input().shape.from_end(0), scale);
  const Shape& shape = node.output().shape;
  const size_t tokens = node.input(2).shape.from_end(1);
  Reals results(shape.elements());
  Reals magnitudes(results.size());
  for (size_t first = 0; first < results.size(); first += shape.from_end(0)) {
    Place place = place_of(first, shape);
    Reals weights(tokens);
    Reals sizes(tokens);
    for (size_t token = 0; token < tokens; ++token) {
      for (size_t channel = 0; channel < scales.size(); ++channel) {
        const double term = query(place, place.from_end(1), channel) * scales[channel] *
                            (has_key_rows ? key(place, token, channel) : key(place, channel, token));
        weights[token] += term;
        sizes[token] += std::fabs(term);
      }
      if (cap != 0) weights[token] = cap * std::tanh(weights[token] / cap);
      place[place.rank - 1] = token;
      if (node.has_input(3)) weights[token] += mask[position_of(place, node.input(3).shape)];
      sizes[token] += std::fabs(weights[token]);
    }
    softmax_in_place(weights);
    for (size_t channel = 0; channel < shape.from_end(0); ++channel) {
      for (size_t token = 0; token < tokens; ++token) {
        const double term = weights[token] * value(place, token, channel);
        results[first + channel] += term;
        // A logit's rounding error becomes a share of its weight.
        if (term != 0) magnitudes[first + channel] += std::fabs(term) * (1 + sizes[token] / 8);
      }
    }
  }
  node.give(results, magnitudes);
}

}  // namespace weebill::backends::reference
