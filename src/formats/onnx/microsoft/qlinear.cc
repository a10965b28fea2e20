// QGemm and the QLinear family. Each is written in real numbers, and the passes find the integer forms.
#include "formats/onnx/microsoft/microsoft.h"
#include "formats/onnx/operators/quantization.h"

namespace weebill::formats::onnx::microsoft {
namespace {

/// Of the input at `index`, which its scale and zero point follow.
Tensor real_input(Call& c, size_t index) {
  return dequantize(c, c[index], {as_scalar(c[index + 1]), as_scalar(c[index + 2])});
}

/// With the scale at `index`, and the zero point after it.
Tensor quantized(Call& c, Tensor y, size_t index, Tensor like) {
  return quantize(c, y, {as_scalar(c[index]), as_scalar(c[index + 1])}, (c[index + 1] ? c[index + 1] : like).element());
}

/// As the operator of the default domain whose name follows "QLinear".
template <size_t kInputs>
Results through_reals(Call& c) {
  const bool has_channels_last = c.flag("channels_last");
  Tensors inputs;
  for (size_t index = 0; index < kInputs; ++index) inputs.push_back(real_input(c, 3 * index));
  if (has_channels_last) inputs[0] = to_channels_first(inputs[0], c[0].rank());
  const Tensor y = c.as(c.node.type.substr(std::size("QLinear") - 1), inputs, c.integer("opset", 13));
  return quantized(c, has_channels_last ? to_channels_last(y, y.rank()) : y, 3 * kInputs, c[0]);
}

Results softmax_of_bytes(Call& c) {
  // Its default axis is the last in every opset.
  const Tensor x = real_input(c, 0);
  const int64_t axis = c.integer("axis", -1);
  const bool is_single = c.integer("opset", 13) >= 13 || x.shape().is_last_axis(axis);
  return quantized(c, is_single ? softmax(x, axis) : reshape(softmax(flatten(x, {axis}), -1), shape_of(x)), 3, c[0]);
}

Results concatenation(Call& c) {
  Tensors parts;
  for (size_t index = 2; index < c.inputs.size(); index += 3) parts.push_back(real_input(c, index));
  return quantized(c, concatenate(parts, c.integer("axis", 0)), 0, c[2]);
}

Results convolution_of_bytes(Call& c) {
  if (!c.flag("channels_last")) return c.as("QLinearConv", c.inputs);
  Tensors inputs = c.inputs;
  inputs[0] = to_channels_first(c[0], c[3].rank());
  return to_channels_last(c.as("QLinearConv", inputs), c[3].rank());
}

Results gemm(Call& c) {
  const Tensor weights = dequantize(c, c[3], {c[4], c[5], c.flag("transB") ? 0 : 1});
  const Tensor bias = c[6] ? cast(c[6], Element::kFloat) * (as_scalar(c[1]) * c[4] * c.real("alpha", 1)) : Tensor();
  const Tensor y = c.as("Gemm", {real_input(c, 0), weights, bias});
  return c[7] ? quantized(c, y, 7, c[0]) : y;
}

constexpr Translation kTranslations[] = {
    {.type = "DequantizeLinear",
     .translate = [](Call& c) -> Results { return c.as("DequantizeLinear", c.inputs); },
     .halves = Halves::kKept,
     .takes = Takes::kPackedNibbles},
    {"QGemm", gemm},
    {"QLinearAdd", through_reals<2>},
    {"QLinearAveragePool", through_reals<1>},
    {"QLinearConcat", concatenation},
    {"QLinearConv", convolution_of_bytes},
    {"QLinearGlobalAveragePool", through_reals<1>},
    {"QLinearLeakyRelu", through_reals<1>},
    {"QLinearMul", through_reals<2>},
    {"QLinearReduceMean", through_reals<1>},
    {"QLinearSigmoid", through_reals<1>},
    {"QLinearSoftmax", softmax_of_bytes},
    {"QLinearWhere",
     [](Call& c) -> Results { return quantized(c, where(c[0], real_input(c, 1), real_input(c, 4)), 7, c[1]); }},
    {.type = "QuantizeLinear",
     .translate = [](Call& c) -> Results { return c.as("QuantizeLinear", c.inputs); },
     .halves = Halves::kKept,
     .takes = Takes::kPackedNibbles},
};

}  // namespace

Translations qlinear_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx::microsoft
