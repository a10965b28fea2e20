#include "builder/quantized_weights.h"

#include <numeric>

#include "graph/primitives/gather.h"
#include "graph/primitives/support/numbers.h"
#include "graph/primitives/transpose.h"
#include "microkernels/gemm/gemm.h"

namespace weebill::builder {
namespace {

bool has_codes(Tensor x) {
  const bool is_plain_nibbles = x.type().bits() == 4 && x.type().scaling == Scaling::kNone;
  return x.is_constant() && x.type().bits() <= 8 && !is_plain_nibbles && facts(x.element()).is_integer() &&
         x.shape().elements() != 0;
}

std::optional<double> extreme(Reduction which, Tensor numbers) {
  return reduce(which, numbers, {}, false, true).number();
}

/// Where the numbers lie from now on, or NULL if they were too many to fold.
const void* keep(Tensor numbers) {
  numbers.builder().model().scales.push_back(numbers.value().storage);
  return numbers.is_constant() ? numbers.value().data : nullptr;
}

/// arrange() gives a zero point for each of the type's scales.
Tensor with_zero_points(Tensor codes, Type type, Tensor zero_points, const auto& arrange) {
  type.zero_point = codes.type().zero_point;
  if (zero_points) {
    const bool has_nibbles = codes.element() == Element::kInt4;
    zero_points = whole_bytes(zero_points);
    if (!zero_points.is_constant() || zero_points.type().bits() != 8 ||
        (!has_nibbles && zero_points.element() != codes.element()))
      return {};
    if (has_nibbles && (type.zero_point != 0 || zero_points.element() != Element::kUint8)) {
      zero_points = convert_bytes(zero_points, zero_points.shape().settled(),
                                  [&](uint8_t byte) -> uint8_t { return byte + type.zero_point; });
    }
    const Tensor arranged = arrange(zero_points);
    uint8_t in_any = 0;
    uint8_t in_all = UINT8_MAX;
    for (const uint8_t byte : std::span(at<uint8_t>(zero_points.value().data), zero_points.shape().elements())) {
      in_any |= byte;
      in_all &= byte;
    }
    if (has_nibbles && in_any > 15) return {};
    const bool is_uniform = in_any == in_all;
    type.zero_point = is_uniform ? graph::number_at<int32_t>(zero_points.value()) : 0;
    if (!is_uniform) type.zero_points = keep(arranged);
    if (!is_uniform && type.zero_points == nullptr) return {};
  }
  return type.scales == nullptr ? Tensor() : codes.builder().view(codes, type, codes.shape().settled());
}

/// Scales that were worked out from BF16 weights are often BF16 themselves.
Tensor in_fewest_bytes(Tensor scales) {
  if (scales.element() != Element::kFloat || !scales.is_constant()) return scales;
  const std::span words(at<uint32_t>(scales.value().data), scales.shape().elements());
  if (static_cast<uint16_t>(std::reduce(words.begin(), words.end(), 0U, std::bit_or())) != 0) return scales;
  const Tensor narrow = scales.builder().derived({Element::kBFloat16}, scales.shape().settled());
  std::ranges::transform(words, at<uint16_t>(narrow.value().data), [](uint32_t word) { return word >> 16; });
  return narrow;
}

/// From two's complement. Packed weights are known by their address, so those who share them get the same copy.
Tensor offset_nibbles(Tensor bytes) {
  const Tensor copy =
      convert_bytes(bytes, bytes.shape().settled(), [](uint8_t pair) -> uint8_t { return pair ^ 0x88; });
  if (Model& owner = *bytes.builder().model().weights_owner; owner.shares_weights && !bytes.value().storage) {
    graph::Value& value = copy.value();
    value.storage =
        owner.converted.try_emplace({bytes.value().data, value.shape.elements()}, value.storage).first->second;
    value.data = value.storage->data();
  }
  return copy;
}

}  // namespace

Tensor nibbles(Tensor bytes, const Shape& shape, bool are_signed) {
  if (are_signed) bytes = offset_nibbles(bytes);
  return bytes.builder().view(bytes, {Element::kInt4, Scaling::kPerTensor, 0, are_signed ? kNibbleMiddle : 0}, shape);
}

Tensor whole_bytes(Tensor x) {
  if (!x || x.type().bits() != 4) return x;
  if (x.type().scaling == Scaling::kNone) return cast(x, in_whole_bytes(x.element()));
  const int32_t zero_point = x.type().zero_point;
  const Tensor pairs = convert_bytes(x, {2 * x.value().bytes().value()}, [=](uint8_t pair) {
    return std::array{static_cast<int8_t>(pair % 16 - zero_point), static_cast<int8_t>(pair / 16 - zero_point)};
  });
  const Tensor numbers = slice(pairs, 0, 0, static_cast<int64_t>(x.shape().elements()));
  return reshape(reinterpret(numbers, {zero_point != 0 ? Element::kInt8 : Element::kUint8}), shape_of(x));
}

Tensor with_channel_scales(Tensor codes, Tensor scale, Tensor zero_point, int64_t axis) {
  if (!has_codes(codes) || scale.element() != Element::kFloat) return {};
  const Tensor channels = size_of(codes, axis);
  const auto fits = [&](Tensor list) {
    const size_t count = list.shape().elements();
    return list.is_constant() && list.rank() <= 1 && (count == 1 || count == codes.shape().size(axis));
  };
  if (!fits(scale) || (zero_point && !fits(zero_point)) ||
      !(extreme(Reduction::kMinimum, scale) > 0 && extreme(Reduction::kMaximum, scale) < INFINITY))
    return {};
  const auto arrange = [&](Tensor list) { return expand(list, channels); };
  const Type type{.element = codes.element(),
                  .scaling = Scaling::kPerChannel,
                  .axis = static_cast<uint8_t>(axis < 0 ? axis + codes.rank() : axis),
                  .scales = keep(arrange(scale))};
  return with_zero_points(codes, type, zero_point, arrange);
}

Tensor with_block_scales(Tensor codes, Tensor scales, Tensor zero_points, int64_t axis, int64_t block_size) {
  if (!has_codes(codes) || codes.rank() != 2 || !scales.is_constant() || !scales.type().is_real() || block_size < 1)
    return {};
  const int64_t length = codes.size(axis);
  axis = (axis + 2) % 2;
  Integers sizes = {codes.size(0), codes.size(1)};
  sizes[axis] = (length - 1) / block_size + 1;
  // The type has only whole blocks, so shorter ones repeat the scales.
  const int64_t unit = std::gcd(length, block_size);
  if (unit > INT32_MAX) return {};
  Builder& builder = codes.builder();
  const auto arrange = [&](Tensor numbers) {
    numbers = ensure_shape(numbers, builder.list(sizes));
    if (unit != block_size) {
      const Tensor blocks = count_to(builder.list({length / unit})) / builder.list({block_size / unit});
      numbers = apply(graph::kGather, {axis, 0}, {numbers, blocks});
    }
    return axis == 1 ? numbers : apply(graph::kTranspose, {2, {1, 0}}, {numbers});
  };
  scales = arrange(in_fewest_bytes(scales));
  const Type type{.element = codes.element(),
                  .scaling = Scaling::kPerBlock,
                  .axis = static_cast<uint8_t>(1 - axis),
                  .block_size = static_cast<uint32_t>(unit),
                  .scales = keep(scales),
                  .block_scale_element = scales.element(),
                  .codebook = codes.type().codebook};
  return with_zero_points(codes, type, zero_points, arrange);
}

}  // namespace weebill::builder
