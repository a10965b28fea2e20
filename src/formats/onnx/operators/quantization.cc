// The quantized operators. Each is written in real numbers, and the passes find the integer forms.
#include "formats/onnx/operators/quantization.h"

#include <algorithm>

#include "builder/quantized_weights.h"
#include "formats/onnx/importer.h"
#include "formats/onnx/operators/operators.h"
#include "graph/primitives/unary.h"

namespace weebill::formats::onnx {
namespace {

/// One of the two, ready to broadcast against `x`.
Tensor spread(Tensor numbers, const Scales& scales, Tensor x) {
  const auto& [scale, zero_point, axis, block_size, is_for_matrices] = scales;
  if (is_for_matrices) return for_factor(numbers, x, axis == -2);
  if (block_size == 0) return along_axis(numbers, x, axis);
  const auto size = static_cast<double>(block_size);
  const Tensor blocks = ensure_size(numbers, axis, (size_of(x, axis) + (size - 1)) / size);
  return ensure_shape(gather(blocks, count_to(size_of(x, axis)) / size, axis), shape_of(x));
}

/// The type for kernels that work on the integers, if the numbers are constants that they take. uint8 is moved to
/// int8, so that one family of kernels serves every mix of the two.
std::optional<Type> signed_type(const Scales& given, Element element, Tensor x) {
  const Tensor scale = given.scale;
  const Tensor zero_point = given.zero_point;
  const int64_t axis = given.axis;
  const bool is_byte = element == Element::kInt8 || element == Element::kUint8;
  if (given.block_size != 0 || !scale.is_constant() || scale.element() != Element::kFloat || scale.rank() > 1 ||
      (zero_point && !zero_point.is_constant()) || !(is_byte || x.is_constant())) {
    return {};
  }
  const std::span scales(at<float>(scale.value().data), scale.shape().elements());
  if (zero_point && zero_point.shape().elements() != 1 && zero_point.shape().elements() != scales.size()) return {};
  const auto extreme = [&](Reduction which) {
    return zero_point ? reduce(which, zero_point, {}, false, true).number() : 0;
  };
  const std::optional<double> zero = extreme(Reduction::kMaximum);
  const double lowest = element == Element::kUint8 ? 0 : INT8_MIN;
  if (!zero || zero != extreme(Reduction::kMinimum) || *zero < lowest || *zero > lowest + UINT8_MAX || scales.empty() ||
      !std::ranges::all_of(scales, [](float number) { return number > 0 && std::isnormal(number); })) {
    return {};
  }
  Type type{is_byte ? Element::kInt8 : element, Scaling::kPerTensor, 0,
            static_cast<int32_t>(*zero) - (element == Element::kUint8 ? 128 : 0), scales[0]};
  if (scales.size() == 1) return type;
  if (!x.is_constant() || x.size(axis) != static_cast<int64_t>(scales.size())) return {};
  x.builder().model().scales.push_back(scale.value().storage);
  return Type{type.element,
              Scaling::kPerChannel,
              static_cast<uint8_t>(axis < 0 ? axis + x.rank() : axis),
              type.zero_point,
              1,
              0,
              scales.data()};
}

/// Between uint8 and int8, by way of 128.
Tensor flipped(Tensor x, const Type& type) { return reinterpret(reinterpret(x, {Element::kUint8}) + 128, type); }

/// x − its zero point, in FP32.
Tensor centred(Tensor x, const Scales& scales) {
  const Tensor numbers = cast(x, Element::kFloat);
  return scales.zero_point ? numbers - spread(cast(scales.zero_point, Element::kFloat), scales, x) : numbers;
}

Scales scales_of(Call& c) {
  const int64_t block_size = c.integer("block_size", 0);
  if (block_size < 0) refuse("its block_size is ", block_size);
  return {c[1], c[2], c.integer("axis", 1), block_size};
}

Results quantize_linear(Call& c) {
  c.ignore({"saturate"});
  Scales scales = scales_of(c);
  if (const int64_t precision = c.integer("precision", 0); precision != 0)
    scales.scale = cast(scales.scale, element_of(precision));
  const Element stated = c.element("output_dtype", Element::kUint8);
  const Element element = c[2] ? plain_element(c[2]) : stated;
  const Tensor steps = quantize(c, c[0], scales, element);
  return facts(element).bits == 4 ? c.importer.narrowed(steps, element) : steps;
}

Results dequantize_linear(Call& c) {
  return cast(dequantize(c, c[0], scales_of(c)), c.element("output_dtype", c[1].element()));
}

Results quantized_convolution(Call& c) {
  const Scales input = {as_scalar(c[1]), as_scalar(c[2])};
  const Tensor bias =
      c[8] ? cast(ensure_shape(c[8], size_of(c[3], 0)), Element::kFloat) * (input.scale * c[4]) : Tensor();
  return quantize(c, convolution(c, dequantize(c, c[0], input), dequantize(c, c[3], {c[4], c[5], 0}), bias),
                  {as_scalar(c[6]), as_scalar(c[7])}, c[7].element());
}

Results quantized_product(Call& c) {
  const Tensor product =
      matrix_multiply(dequantize(c, c[0], {c[1], c[2], -2, 0, true}), dequantize(c, c[3], {c[4], c[5], -1, 0, true}));
  return quantize(c, product, {cast(c[6], Element::kFloat), c[7], -2, 0, true}, c[7].element());
}

constexpr Translation kTranslations[] = {
    {"DequantizeLinear", dequantize_linear, {}, Halves::kKept, Takes::kPackedNibbles},
    {"DynamicQuantizeLinear", [](Call& c) -> Results { return quantize_whole(c, c[0]); }},
    {"QLinearConv", quantized_convolution},
    {"QLinearMatMul", quantized_product, {}, Halves::kKept},
    {"QuantizeLinear", quantize_linear, {}, Halves::kKept, Takes::kPackedNibbles},
};

}  // namespace

Tensor quantize(Call& c, Tensor x, const Scales& scales, Element element) {
  const size_t bits = facts(element).bits;
  if (!facts(element).is_integer() || bits > 16) unsupported("it quantizes to ", Type{element}.text().c_str());
  const bool is_plain = x.element() == Element::kFloat && !x.is_constant() && bits == 8;
  if (const std::optional<Type> type = is_plain ? signed_type(scales, element, x) : std::nullopt) {
    const Tensor twin = apply(graph::kUnary, graph::UnaryAttributes::quantizing_by_division(), {x}, type);
    const Tensor result = element == Element::kUint8 ? flipped(twin, {element}) : reinterpret(twin, {element});
    c.importer.signed_twins[result] = twin;
    return result;
  }
  Tensor steps =
      cast(unary(xnn_unary_bankers_rounding, cast(x, scales.scale.element()) / spread(scales.scale, scales, x)),
           Element::kFloat);
  if (scales.zero_point) steps = steps + spread(cast(whole_bytes(scales.zero_point), Element::kFloat), scales, x);
  return cast(clamp(steps, range_of(element)), in_whole_bytes(element));
}

Tensor dequantize(Call& c, Tensor x, Scales scales) {
  if (!facts(x.element()).is_integer()) refuse("it dequantizes ", x.type().text().c_str());
  if (x.type().scaling == Scaling::kNone) x = c.importer.widened(x);
  if (const Tensor weights = scales.block_size != 0
                                 ? with_block_scales(x, scales.scale, scales.zero_point, scales.axis, scales.block_size)
                             : x.element() == Element::kInt4 && x.rank() == 2
                                 ? with_channel_scales(x, scales.scale, scales.zero_point,
                                                       scales.scale.shape().elements() == 1 ? 1 : scales.axis)
                                 : Tensor())
    return real(weights);
  x = whole_bytes(x);
  scales.zero_point = whole_bytes(scales.zero_point);
  const std::optional<Type> type = signed_type(scales, x.element(), x);
  if (!type) return centred(x, scales) * spread(cast(scales.scale, Element::kFloat), scales, x);
  if (const auto moved = c.importer.moved_tables.find(x);
      moved != c.importer.moved_tables.end() && type->scaling == Scaling::kPerTensor) {
    const auto [table, rows] = moved->second;
    const int32_t zero_point = type->zero_point + (x.element() == Element::kUint8 ? 128 : 0);
    const Tensor numbers = real(reinterpret(table, {x.element(), Scaling::kPerTensor, 0, zero_point, type->scale}));
    return rows ? gather(numbers, rows) : transpose(numbers, {1, 0});
  }
  if (c.importer.signed_twins.contains(x)) return real(reinterpret(c.importer.signed_twins[x], *type));
  return real(x.element() == Element::kUint8 ? flipped(x, *type) : reinterpret(x, *type));
}

Tensors quantize_whole(Call& c, Tensor x) {
  const Tensor low = minimum(as_scalar(reduce(Reduction::kMinimum, x, {}, false, true)), 0);
  const Tensor width = maximum(as_scalar(reduce(Reduction::kMaximum, x, {}, false, true)), 0) - low;
  const Tensor scale = where(equal(width, 0), 1, width / UINT8_MAX);
  const Tensor zero_point = quantize(c, 0 - low, {scale, {}}, Element::kUint8);
  return {quantize(c, x, {scale, zero_point}, Element::kUint8), scale, zero_point};
}

Translations quantization_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
