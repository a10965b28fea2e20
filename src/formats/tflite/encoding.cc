#include "formats/tflite/encoding.h"

#include <algorithm>
#include <cmath>

namespace weebill::formats::tflite {
namespace {

/// A vector has its channels along its only axis, whatever the file says.
size_t channel_axis(const Encoding& encoding, const PartialShape& shape) {
  if (!shape.has_rank()) unsupported("a tensor with a scale for each channel has no rank before the model runs");
  const size_t axis = shape.has_rank(1) ? 0 : encoding.axis;
  if (axis >= shape.least_rank() || graph::sizes_differ(shape.size(static_cast<int64_t>(axis)), encoding.scales.size()))
    refuse("a tensor of the shape ", shape.text().c_str(), " has ", encoding.scales.size(), " scales along axis ",
           encoding.axis);
  return axis;
}

/// The type that says all that a constant's encoding does, or else a plain one.
Type full_type(const Encoding& encoding, const Shape& shape) {
  if (!encoding.has_channels() || encoding.zero_points.size() != 1) return encoding.port_type();
  return {encoding.element,
          Scaling::kPerChannel,
          static_cast<uint8_t>(channel_axis(encoding, shape)),
          static_cast<int32_t>(encoding.zero_points[0]),
          1,
          0,
          encoding.scales.data()};
}

/// The scales and the zero points in FP32, shaped to broadcast against `x`.
std::pair<Tensor, Tensor> parameters_for(Tensor x, const Encoding& encoding) {
  Builder& builder = x.builder();
  const auto axis = static_cast<int64_t>(encoding.has_channels() ? channel_axis(encoding, x.shape()) : 0);
  return {along_axis(builder.floats(encoding.scales), x, axis),
          along_axis(cast(builder.list(encoding.zero_points), Element::kFloat), x, axis)};
}

}  // namespace

Element element_of(schema::TensorType type) {
  const auto code = static_cast<int>(type);
  const Element element = find_element([&](const ElementFacts& row) { return row.tflite_code == code; }).element;
  if (code == kUnread || element == Element::kNone)
    unsupported("a tensor is of the type ", EnumNameTensorType(type), " (", code, "), which is not supported");
  return element;
}

Encoding Encoding::of(const schema::Tensor& tensor) {
  if (tensor.type() == schema::TensorType::RESOURCE) return {Element::kInt32};
  const auto half = static_cast<float>(1 << packed_bits(tensor.type()) >> 1);
  Encoding encoding = half == 0 ? Encoding{element_of(tensor.type())}
                      : tensor.type() == schema::TensorType::UINT4
                          ? Encoding{.element = Element::kUint8, .range = {0, 15}}
                          : Encoding{.element = Element::kInt8, .range = {-half, half - 1}};
  const schema::Quantization* given = tensor.quantization();
  if (given != nullptr && given->details_as_Blockwise() != nullptr) return {Element::kFloat};
  if (given != nullptr && given->details_type() != schema::QuantizationDetails::NONE)
    unsupported("a tensor has a custom quantization");
  if (given == nullptr || count_of(given->scales()) == 0 || !facts(encoding.element).is_integer()) return encoding;
  const std::span scales(given->scales()->data(), given->scales()->size());
  if (std::ranges::all_of(scales, [](float scale) { return scale == 0; }) && (scales.size() == 1 || encoding.is_wide()))
    return encoding;
  encoding.scales = scales;
  encoding.axis = given->axis();
  Integers& zero_points = encoding.zero_points = integers_in(given->zero_points());
  if (std::ranges::adjacent_find(zero_points, std::not_equal_to()) == zero_points.end()) zero_points.resize(1);
  const auto [lowest, highest] = std::ranges::minmax(zero_points);
  if (!is_valid_quantization(encoding.element, lowest, scales) ||
      !is_valid_quantization(encoding.element, highest, scales) ||
      (zero_points.size() != 1 && zero_points.size() != scales.size())) {
    refuse("the tensor \"", text_of(tensor.name()), "\" has a bad scale or zero point");
  }
  return encoding;
}

Type Encoding::port_type() const {
  if (scales.size() != 1) return {element};
  return {element, Scaling::kPerTensor, 0, static_cast<int32_t>(zero_points[0]), scales[0]};
}

Type Encoding::constant_type(const Shape& shape) const { return is_wide() ? type() : full_type(*this, shape); }

Tensor decode(Tensor stored, const Encoding& encoding, bool wanted_now) {
  // A variable holds real numbers already.
  if (stored.type().is_float() || encoding.scales.empty()) return stored;
  const Type type = stored.is_constant() ? full_type(encoding, stored.shape().settled()) : encoding.port_type();
  if (type.scaling != Scaling::kNone) {
    const Tensor labelled = reinterpret(stored, type);
    return wanted_now ? stored.builder().dequantize(labelled, true) : real(labelled);
  }
  const auto [scales, zero_points] = parameters_for(stored, encoding);
  return (cast(reinterpret(stored, type), Element::kFloat) - zero_points) * scales;
}

Tensor encode(Tensor x, const Encoding& encoding) {
  const Type type = encoding.type();
  if (!encoding.range.is_open()) {
    Encoding bytes = encoding;
    bytes.range = {};
    return reinterpret(clamp(reinterpret(encode(x, bytes), {type.element}), encoding.range), type);
  }
  if (!facts(type.element).is_integer()) return convert(x, type);
  if (!x.type().is_float()) return x.element() == type.element ? reinterpret(x, type) : convert(x, type);
  if (encoding.scales.empty()) refuse("its output is ", type.text().c_str(), ", and has no scale");
  if (type.scaling != Scaling::kNone) return convert(x, type);
  if (type.bits() == 64) unsupported("it can't give quantized ", facts(type.element).name);
  const auto [scales, zero_points] = parameters_for(x, encoding);
  return saturate(unary(xnn_unary_bankers_rounding, cast(x, Element::kFloat) / scales) + zero_points, type.element);
}

Tensor saturate(Tensor x, Element element) {
  const double count = std::ldexp(1.0, facts(element).bits);
  const double lowest = facts(element).kind == NumberKind::kSigned ? -count / 2 : 0;
  return cast(minimum(maximum(cast(x, Element::kInt64), lowest), lowest + count - 1), element);
}

}  // namespace weebill::formats::tflite
