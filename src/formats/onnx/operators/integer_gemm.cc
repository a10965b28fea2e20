// ConvInteger and MatMulInteger, whose sums are exact, and their forms for a dynamically quantized input.
#include <functional>

#include "builder/quantized_weights.h"
#include "formats/onnx/operators/operators.h"

namespace weebill::formats::onnx {
namespace {

/// A tensor of bytes, less its zero point. The kernels take off a constant that is one for the tensor. What is left
/// goes by (a − z) × b = a × b − z × (1 × b).
struct Factor {
  Tensor bytes;
  /// In INT32, or none.
  Tensor rest;

  Factor(Tensor x, Tensor zero_point) {
    if (x.type().bits() != 8 || !facts(x.element()).is_integer() || (zero_point && zero_point.type() != x.type()))
      refuse("it multiplies ", x.type().text().c_str(), ", which must be bytes with a zero point of the same type");
    const auto extreme = [&](Reduction which) {
      return zero_point ? reduce(which, zero_point, {}, false, true).number() : 0;
    };
    const std::optional<double> lowest =
        zero_point && !zero_point.is_constant() ? std::nullopt : extreme(Reduction::kMinimum);
    const bool is_uniform = lowest && lowest == extreme(Reduction::kMaximum);
    bytes = with_zero_point(x, is_uniform ? static_cast<int32_t>(*lowest) : 0);
    if (!is_uniform) rest = cast(zero_point, Element::kInt32);
  }

  Tensor ones(Tensor sizes) const {
    return with_zero_point(expand(bytes.builder().scalar(1, bytes.element()), sizes), 0);
  }
};

/// The sizes are those of the tensors of ones that stand in for each factor.
Tensor multiply(const Factor& a, Tensor a_sizes, const Factor& b, Tensor b_sizes,
                const std::function<Tensor(Tensor, Tensor)>& product) {
  const auto times = [&](Tensor right) {
    return a.rest ? product(a.bytes, right) - a.rest * product(a.ones(a_sizes), right) : product(a.bytes, right);
  };
  return b.rest ? times(b.bytes) - b.rest * times(b.ones(b_sizes)) : times(b.bytes);
}

Tensor convolve_integers(Call& c, Tensor input, Tensor zero_point) {
  Factor x(input, zero_point);
  Factor filter(c[1], c[3]);
  x.rest = as_scalar(x.rest);
  if (filter.rest && filter.rest.shape().elements() != 1) {
    // Without its last axis, what lies along the filter's first lies along the output's second.
    const Tensor spread = along_axis(filter.rest, c[1], 0);
    filter.rest = reshape(spread, slice(shape_of(spread), 0, 0, -1));
  } else {
    filter.rest = as_scalar(filter.rest);
  }
  return multiply(x, shape_of(input), filter, shape_of(c[1]),
                  [&](Tensor image, Tensor taps) { return convolution(c, image, taps, {}); });
}

bool is_dynamic(const Call& c) { return c.node.fusion == NodeMessage::Fusion::kDynamicProduct; }

Results integer_convolution(Call& c) {
  if (!is_dynamic(c)) return convolve_integers(c, c[0], c[2]);
  const size_t rank = c[1].shape().least_rank();
  if (const Tensor filter = (rank == 3 || rank == 4) && c[4].shape().elements() == 1 && c[1].is_constant()
                                ? with_channel_scales(to_channels_last(c[1], rank), c[4], c[3], 0)
                                : Tensor()) {
    return convolution(c, c[0], c[1], {}, filter);
  }
  const Tensors input = quantize_whole(c, c[0]);
  return cast(convolve_integers(c, input[0], input[2]), Element::kFloat) * (input[1] * c[4]);
}

Results integer_matrix_multiply(Call& c) {
  return is_dynamic(c) ? multiply_dynamically(c, c[0], c[1], c[4], c[3], {})
                       : multiply_integers(c[0], c[1], c[2], c[3]);
}

constexpr Translation kTranslations[] = {
    {"ConvInteger", integer_convolution},
    {"MatMulInteger", integer_matrix_multiply},
};

}  // namespace

Translations integer_gemm_translations() { return kTranslations; }

Tensor multiply_integers(Tensor left, Tensor right, Tensor a_zero_point, Tensor b_zero_point) {
  const Tensor given[] = {left, right, a_zero_point, b_zero_point};
  Factor a(given[0], given[2]);
  Factor b(given[1], given[3]);
  // The product lacks the axis that a vector has no second of.
  const auto for_product = [&](Tensor rest, size_t side) {
    rest = for_factor(rest, given[side], side == 0);
    if (rest.shape().has_rank(0) || given[1 - side].shape().least_rank() >= 2) return rest;
    const Tensor sizes = shape_of(rest);
    const Tensor kept =
        concatenate({slice(sizes, 0, 0, -2), side == 0 ? slice(sizes, 0, -2, -1) : slice(sizes, 0, -1)});
    const Tensor is_vector = equal(rank_of(given[1 - side]), 1);
    const Tensor first = where(is_vector, 0, shape_of(kept));
    const Tensor end = first + where(is_vector, shape_of(kept), shape_of(sizes));
    return reshape(rest, slice(concatenate({kept, sizes}), first, end));
  };
  // This refuses too many zero points, even if they are all the same.
  for (const size_t side : {0, 1}) for_factor(given[2 + side], given[side], side == 0);
  if (a.rest) a.rest = for_product(a.rest, 0);
  if (b.rest) b.rest = for_product(b.rest, 1);
  if (std::min(given[0].shape().least_rank(), given[1].shape().least_rank()) < 2)
    return multiply(a, shape_of(given[0]), b, shape_of(given[1]), matrix_multiply);
  const Tensor one = left.builder().list({1});
  const Tensor depth = size_of(given[1], -2);
  return multiply(a, concatenate({one, depth}), b, concatenate({depth, one}), matrix_multiply);
}

Tensor multiply_dynamically(Call& c, Tensor x, Tensor weights, Tensor scale, Tensor zero_point, Tensor bias) {
  Tensor y;
  if (const Tensor filter =
          weights.shape().has_rank(2) ? with_channel_scales(weights, scale, zero_point, 1) : Tensor()) {
    y = fully_connect(x, filter, {}, true);
  } else {
    const Tensors input = quantize_whole(c, x);
    y = cast(multiply_integers(input[0], weights, input[2], zero_point), Element::kFloat) * (input[1] * scale);
  }
  return bias ? y + ensure_shape(bias, size_of(y, -1)) : y;
}

Tensor for_factor(Tensor numbers, Tensor factor, bool is_left) {
  if (!numbers || numbers.shape().elements() == 1) return as_scalar(numbers);
  if (numbers.shape().least_rank() >= 2) return ensure_within(numbers, factor);
  if (numbers.shape().has_rank()) return along_axis(numbers, factor, is_left ? -2 : -1);
  const Tensor rank = rank_of(numbers);
  const Tensor count = is_left ? where(equal(rank, 1), minimum(rank_of(factor), 2), rank) : rank;
  const Tensor sizes = concatenate({shape_of(numbers), numbers.builder().list({1})});
  return ensure_within(reshape(numbers, slice(sizes, numbers.builder().list({0}), count)), factor);
}

}  // namespace weebill::formats::onnx
