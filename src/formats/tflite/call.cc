#include "formats/tflite/call.h"

namespace weebill::formats::tflite {

const Encoding& Call::encoding(size_t index) const {
  if (!stored(index)) refuse("its input ", index, " is missing");
  return inputs[index].encoding;
}

void Call::save(Tensor value, size_t index) const {
  Tensor* const transient = variables.find_transient(*inputs[index].described);
  transient != nullptr ? static_cast<void>(*transient = value) : builder.save(value, stored(index));
}

Tensors Call::all_stored() const {
  Tensors all;
  for (const Input& input : inputs) all.push_back(Operand(input.stored).tensor);
  return all;
}

Tensor Call::moved(size_t index) const {
  const Encoding& from = encoding(index);
  const Encoding& to = outputs[0];
  // A variable holds real numbers, and one scale can't stand for those of several channels.
  if (stored(index).element() != from.element || (from.has_channels() && !to.has_channels())) return decoded(index);
  if (from.element != to.element)
    refuse("its input ", index, " is ", facts(from.element).name, ", and its output ", facts(to.element).name);
  return reinterpret(stored(index), to.type());
}

Tensor Call::in_output_scale(size_t index) {
  const Tensor x = moved(index);
  if (x.type().scaling != Scaling::kNone || x.type().bits() > 16 || !facts(x.element()).is_integer()) return real(x);
  rounds_results = true;
  return real(with_zero_point(x, 0));
}

Tensor Call::weights(size_t index, size_t input, bool wanted_now) const {
  Encoding own = encoding(index);
  if (own.element == Element::kUint8 && own.zero_points == Integers{0} && stored(input).type().is_float())
    own.element = Element::kInt8;
  return decode(stored(index), own, wanted_now);
}

Tensor Call::bias(size_t index, size_t input, size_t filter, bool wanted_now) const {
  if (!stored(index) || stored(index).shape().elements() == 0) return {};
  const Encoding& own = encoding(index);
  const std::span<const float> filter_scales = encoding(filter).scales;
  if (!own.is_wide() || !own.scales.empty() || encoding(input).scales.size() != 1 || filter_scales.empty())
    return decode(stored(index), own, wanted_now);
  std::vector<float> products(filter_scales.begin(), filter_scales.end());
  for (float& scale : products) scale *= encoding(input).scales[0];
  Shared<Buffer>& kept = builder.model().scales.emplace_back();
  require(kept.ensure("a bias's scales"));
  require(kept->reserve(products.size() * sizeof(float), "a bias's scales"));
  std::ranges::copy(products, kept->data<float>());
  if (!is_valid_quantization(own.element, 0, products)) refuse("the scale of its bias overflows");
  return decode(reshape(stored(index), Integers{-1}), {own.element, {kept->data<float>(), products.size()}},
                wanted_now);
}

Tensors Call::elements(size_t index, size_t count) const {
  require_shape(joined("its input ", index), stored(index), {count});
  const auto found = packed.find(stored(index));
  Tensors parts =
      found != packed.end() && found->second.size() == count ? found->second : split(stored(index), 0, count);
  for (Tensor& part : parts) part = cast(part, Element::kInt64);
  return parts;
}

Integers Call::constants(size_t index, size_t count) const {
  const std::optional<Integers> numbers = stored(index).integers();
  if (!numbers) unsupported("its input ", index, " must be a constant");
  if (count != kUnknown && numbers->size() != count)
    refuse("its input ", index, " has ", numbers->size(), " elements, not ", count);
  return *numbers;
}

std::span<const uint8_t> Call::custom_options() const {
  const auto* bytes = op.custom_options();
  if (bytes == nullptr) refuse("it has no options");
  return {bytes->data(), bytes->size()};
}

int32_t Call::custom_integer(size_t index) const {
  const std::span<const uint8_t> bytes = custom_options();
  if (index >= bytes.size() / sizeof(int32_t)) refuse("its options are too short");
  return load_unaligned<int32_t>(&bytes[index * sizeof(int32_t)]);
}

void Call::require_index_type(schema::TensorType option) const {
  if (option != schema::TensorType() && element_of(option) != outputs[0].element)
    refuse("its options ask for ", EnumNameTensorType(option), ", and its output is ", facts(outputs[0].element).name);
}

Tensor Call::finish(size_t output, Tensor result) const {
  static constexpr float kOne[] = {1};
  const Encoding to = rounds_results ? Encoding{outputs[output].element, kOne} : outputs[output];
  // A clamp is the same after rounding, where it can join the integer form of the operator.
  const bool clamps_last = to.type().is_quantized_byte() && activation != schema::Activation::TANH;
  return reinterpret(clamps_last ? activate(activation, encode(result, to)) : encode(activate(activation, result), to),
                     outputs[output].type());
}

Tensor activate(schema::Activation activation, Tensor x) {
  constexpr Clamp kClamps[] = {{}, {.min = 0}, {-1, 1}, {0, 6}};
  const auto index = static_cast<size_t>(activation);
  if (activation == schema::Activation::TANH) return unary(xnn_unary_tanh, real(x));
  if (index >= std::size(kClamps)) unsupported("its activation is not supported");
  return clamp(index == 0 || x.type().is_quantized_byte() ? x : real(x), kClamps[index]);
}

void require_shape(std::string_view role, Tensor x, const PartialShape& expected) {
  if (graph::shapes_differ(x.shape(), expected))
    refuse(role, " has the shape ", x.shape().text().c_str(), ", where ", expected.text().c_str(), " is needed");
}

}  // namespace weebill::formats::tflite
