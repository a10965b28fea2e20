#include "quantize/weights.h"

#include "backends/reals.h"
#include "graph/primitives/convolution.h"
#include "graph/primitives/matrix_multiply.h"
#include "graph/primitives/support/gemm_operands.h"
#include "model/refusal.h"

namespace weebill::quantize {

namespace {

using namespace graph;

constexpr float kSmallestScale = 1e-30F;
/// Half of what 32 bits hold. The products need the rest.
constexpr double kLargestBias = 0x1p30;

/// Which channels each element of a filter joins.
struct Layout {
  size_t outputs;
  size_t group_inputs;
  size_t group_outputs;
  size_t elements;
  uint8_t output_axis;

  explicit Layout(NodeRef node) : elements(node.input(kFilter).shape.elements()) {
    if (node.is(kFullyConnected)) {
      output_axis = node.attributes<FullyConnectedAttributes>().is_transposed ? 1 : 0;
      group_outputs = outputs = node.input(kFilter).shape.size(output_axis);
      group_inputs = elements / outputs;
    } else {
      const auto& a = node.attributes<ConvolutionAttributes>();
      output_axis = a.has_channels_last() ? 3 : 0;
      outputs = a.output_channels();
      group_inputs = a.group_input_channels;
      group_outputs = a.group_output_channels;
    }
  }

  size_t inputs() const { return outputs / group_outputs * group_inputs; }
  size_t output_of(size_t element) const {
    return output_axis == 0 ? element / (elements / outputs) : element % outputs;
  }
  size_t input_of(size_t element) const {
    return output_of(element) / group_outputs * group_inputs +
           (output_axis == 0 ? element : element / outputs) % group_inputs;
  }
};

double gain(std::span<const float> gains, size_t channel) { return gains.empty() ? 1 : gains[channel]; }

ValueId add_constant(Graph& graph, const Type& type, const Shape& shape) {
  ValueId id = kNoValue;
  require(graph.add_constant(type, shape, id));
  return id;
}

}  // namespace

Type type_for(Interval range, Element element) {
  // A tensor that was all zeros gets a small step, or the next node's bias would be rounded to a large one.
  constexpr double kStepOfZeros = 0x1p-16;
  const double width = double{range.high} - range.low;
  const double below = width == 0 ? 0 : std::nearbyint(-range.low / width * UINT8_MAX);
  // 0 lies on a step, so the steps widen until both ends fit again. An end within half a step of 0 needs none.
  const double step =
      std::max(below == 0 ? 0 : -range.low / below, below == UINT8_MAX ? 0 : range.high / (UINT8_MAX - below));
  const float scale =
      std::max(static_cast<float>(width == 0 ? kStepOfZeros : std::min(step, width / (UINT8_MAX - 2))), kSmallestScale);
  const auto zero_point = static_cast<int32_t>(below);
  return {element, Scaling::kPerTensor, 0, zero_point + (element == Element::kInt8 ? INT8_MIN : 0), scale};
}

bool has_plain_weights(NodeRef node) {
  const auto is_plain = [&](size_t input) {
    const Value& value = node.input(input);
    return value.is_constant() && value.type == Type{Element::kFloat} && value.shape.elements() != 0 &&
           std::ranges::all_of(std::span(at<float>(value.data), value.shape.elements()),
                               [](float number) { return std::isfinite(number); });
  };
  if (!is_plain(kFilter) || (node.has_input(kBias) && !is_plain(kBias))) return false;
  const Layout layout(node);
  return node.input(kFilter).shape.size(layout.output_axis) == layout.outputs;
}

std::pair<ValueId, ValueId> quantize_weights(NodeRef node, const ProductPlan& plan, Model& model) {
  const Layout layout(node);
  std::vector<double> weights = backends::read_reals(node.input(kFilter));
  std::vector<double> bias =
      node.has_input(kBias) ? backends::read_reals(node.input(kBias)) : std::vector<double>(layout.outputs);
  const bool is_per_channel = plan.input.element == Element::kInt8;
  std::vector<Interval> ranges(is_per_channel ? layout.outputs : 1);
  for (size_t element = 0; element < weights.size(); ++element) {
    weights[element] *=
        gain(plan.output_gains, layout.output_of(element)) / gain(plan.input_gains, layout.input_of(element));
    ranges[layout.output_of(element) % ranges.size()].include(
        {static_cast<float>(weights[element]), static_cast<float>(weights[element])});
  }

  Type type = is_per_channel ? Type{Element::kInt8, Scaling::kPerChannel, layout.output_axis}
                             : type_for(ranges[0], Element::kUint8);
  Shared<Buffer>& storage = model.scales.emplace_back();
  require(storage.ensure("scales"));
  require(storage->reserve(ranges.size() * sizeof(float), "scales"));
  const std::span scales(storage->data<float>(), ranges.size());
  std::ranges::transform(ranges, scales.begin(), [&](Interval range) {
    return is_per_channel ? std::max({-range.low / INT8_MAX, range.high / INT8_MAX, kSmallestScale}) : type.scale;
  });
  // A bias is never clipped: tiny weights get a wider scale.
  for (size_t channel = 0; channel < bias.size(); ++channel) {
    bias[channel] *= gain(plan.output_gains, channel);
    float& scale = scales[channel % scales.size()];
    scale = std::max(scale, static_cast<float>(std::abs(bias[channel]) / kLargestBias / plan.input.scale));
  }
  if (is_per_channel) {
    type.scales = scales.data();
  } else {
    type.scale = scales[0];
  }

  // Rounding the weights shifts the outputs' means, and the bias takes that back.
  const bool corrects = !node.is(kDeconvolution) && plan.input_statistics.channels().size() == layout.inputs();
  const ValueId filter = add_constant(model.graph, type, node.input(kFilter).shape.settled());
  for (size_t element = 0; element < weights.size(); ++element) {
    const size_t channel = layout.output_of(element);
    const double scale = scales[channel % scales.size()];
    const double stored = std::clamp<double>(std::nearbyint(weights[element] / scale) + type.zero_point,
                                             is_per_channel ? -INT8_MAX : 0, is_per_channel ? INT8_MAX : UINT8_MAX);
    at<uint8_t>(model.graph.values[filter].data)[element] = static_cast<uint8_t>(static_cast<int32_t>(stored));
    const size_t input = layout.input_of(element);
    if (corrects)
      bias[channel] += (weights[element] - (stored - type.zero_point) * scale) * plan.input_statistics.mean(input) *
                       gain(plan.input_gains, input);
  }
  const ValueId sums = add_constant(model.graph, {Element::kInt32, Scaling::kPerTensor}, {layout.outputs});
  for (size_t channel = 0; channel < bias.size(); ++channel) {
    const double steps = std::nearbyint(bias[channel] / plan.input.scale / scales[channel % scales.size()]);
    if (!(std::abs(steps) <= INT32_MAX)) refuse("a bias is too large to quantize");
    at<int32_t>(model.graph.values[sums].data)[channel] = static_cast<int32_t>(steps);
  }
  return {filter, sums};
}

}  // namespace weebill::quantize
