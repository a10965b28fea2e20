#include "graph/primitives/attention.h"

#include "backends/reference/places.h"

namespace weebill::backends::reference {

namespace {

/// From a place in [..., heads, tokens, channels] to that in another layout, or back.
Place rearranged(const Place& place, HeadLayout layout, bool to_heads_first) {
  if (layout == HeadLayout::kHeadsFirst) return place;
  if (layout == HeadLayout::kTokensFirst) return {place[0], place[2], place[1], place[3]};
  return to_heads_first ? Place{place[1], place[2], place[0], place[3]} : Place{place[2], place[0], place[1], place[3]};
}

/// An operand's matrices.
class Matrices {
 public:
  Matrices(const Call& node, size_t input, size_t heads)
      : reals_(node.reals(input)),
        shape_(node.input(input).shape),
        layout_(node.attributes<AttentionAttributes>().layouts[input]) {
    const auto& a = node.attributes<AttentionAttributes>();
    if (a.groups_heads && input != 0) group_ = heads / sizes()[1];
    if (a.keys != AttentionAttributes::Keys::kRows || shape_.rank + 1 != node.input().shape.rank) return;
    shape_ = shape_.batch();
    for (const size_t size : {size_t{1}, node.input(input).shape.from_end(1), node.input(input).shape.from_end(0)})
      shape_.push(size);
  }

  Shape sizes() const { return rearranged(shape_, layout_, true); }

  /// Of the matrix that serves a place in the output. Rows and columns broadcast too.
  double operator()(Place place, size_t row, size_t column) const {
    if (group_ != 1) place[1] /= group_;
    place[place.rank - 2] = row;
    place[place.rank - 1] = column;
    return reals_[position_of(rearranged(place, layout_, false), shape_)];
  }

 private:
  Reals reals_;
  Shape shape_;
  HeadLayout layout_;
  size_t group_ = 1;
};

}  // namespace

template <>
void formula<kAttention>(Call& node) {
  const auto& a = node.attributes<AttentionAttributes>();
  const bool has_key_rows = a.keys == AttentionAttributes::Keys::kRows;
  const Shape shape = rearranged(node.output().shape, a.layouts[3], true);
  const Matrices query(node, 0, shape.from_end(2));
  const Matrices key(node, 1, shape.from_end(2));
  const Matrices value(node, 2, shape.from_end(2));
  const Reals mask = node.reals(3);
  const Reals scales = node.has_input(4) ? node.reals(4) : Reals(node.input().shape.from_end(0), a.scale);
  const size_t tokens = value.sizes().from_end(1);
  const Reals positions =
      node.has_input(5) ? node.reals(5) : Reals{static_cast<double>(tokens) - static_cast<double>(shape.from_end(1))};
  const Reals sinks = node.reals(6);
  Reals results(shape.elements());
  Reals magnitudes(results.size());
  for (size_t row = 0; row < results.size() / shape.from_end(0); ++row) {
    Place place = place_of(row * shape.from_end(0), shape);
    const size_t first = position_of(rearranged(place, a.layouts[3], false), node.output().shape);
    const double own = positions[row / shape.from_end(1) / shape.from_end(2) % positions.size()] +
                       static_cast<double>(place.from_end(1));
    Indices seen;
    Reals weights;
    Reals sizes;
    for (size_t token = 0; token < tokens; ++token) {
      const double distance = static_cast<double>(token) - own;
      if ((a.keys_behind != 0 && -distance >= a.keys_behind) || (a.keys_ahead != 0 && distance >= a.keys_ahead))
        continue;
      seen.push_back(token);
      double& weight = weights.emplace_back();
      double& size = sizes.emplace_back();
      for (size_t channel = 0; channel < scales.size(); ++channel) {
        const double term = query(place, place.from_end(1), channel) * scales[channel] *
                            (has_key_rows ? key(place, token, channel) : key(place, channel, token));
        weight += term;
        size += std::fabs(term);
      }
      if (a.cap != 0) weight = a.cap * std::tanh(weight / a.cap);
      place[place.rank - 1] = token;
      if (node.has_input(3)) weight += mask[position_of(place, node.input(3).shape)];
      size += std::fabs(weight);
    }
    if (!sinks.empty()) weights.push_back(sinks[row / shape.from_end(1) % sinks.size()]);
    const bool is_masked = std::ranges::count(weights, -INFINITY) == std::ssize(weights);
    softmax_in_place(weights);
    if (is_masked || std::isnan(weights[0])) {
      const bool is_zero =
          tokens == 0 || a.blind_queries >= (is_masked ? BlindQueries::kZeroIfMasked : BlindQueries::kZero);
      std::fill_n(&results[first], shape.from_end(0), is_zero ? 0 : NAN);
      continue;
    }
    for (size_t channel = 0; channel < shape.from_end(0); ++channel) {
      for (size_t index = 0; index < seen.size(); ++index) {
        const double term = weights[index] * value(place, seen[index], channel);
        results[first + channel] += term;
        // A logit's rounding error becomes a share of its weight.
        if (term != 0) magnitudes[first + channel] += std::fabs(term) * (1 + sizes[index] / 8);
      }
    }
  }
  node.give(results, magnitudes);
}

}  // namespace weebill::backends::reference
