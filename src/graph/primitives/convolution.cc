#include "graph/primitives/convolution.h"

#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/empty_input.h"
#include "graph/primitives/support/gemm_operands.h"
#include "graph/primitives/support/widen_deconvolution.h"
#include "operators/convolution/convolution.h"
#include "operators/convolution/deconvolution.h"
#include "operators/convolution/winograd.h"
#include "operators/validation.h"

namespace weebill::graph {
namespace {

ConvolutionShape shape_of(const ConvolutionAttributes& a) {
  return {a.window,
          a.groups,
          a.group_input_channels,
          a.group_output_channels,
          multiply_sizes(a.groups, a.group_input_channels),
          a.output_channels()};
}

Status check(NodeRef node) {
  const auto& a = node.attributes<ConvolutionAttributes>();
  WEEBILL_TRY(a.window.validate(a.flags));
  WEEBILL_TRY(require_nonzero("groups", a.groups));
  WEEBILL_TRY(require_nonzero("group_input_channels", a.group_input_channels));
  WEEBILL_TRY(require_nonzero("group_output_channels", a.group_output_channels));
  return check_gemm(node, node.is(kConvolution) ? convolution_types() : common_types(), a.has_channels_last() ? 3 : 0);
}

Status require_weights(NodeRef node) {
  const auto& a = node.attributes<ConvolutionAttributes>();
  const Shape expected = a.has_channels_last()
                             ? Shape{1, a.window.height, a.window.width, a.output_channels()}
                             : Shape{a.output_channels(), a.window.height, a.window.width, a.group_input_channels};
  // Front ends describe a filter's axes in several ways, but scales along one of them must be complete.
  const Value& filter = node.input(kFilter);
  if (sizes_differ(filter.shape.elements(), expected.elements()) ||
      (filter.type.scales != nullptr && filter.shape.size(filter.type.axis) != a.output_channels())) {
    return invalid("the filter has the shape %s, where %s is needed", filter.shape.text().c_str(),
                   expected.text().c_str());
  }
  return require_bias(node, a.output_channels());
}

Status require_operands(NodeRef node) {
  const size_t channels = shape_of(node.attributes<ConvolutionAttributes>()).input_stride;
  WEEBILL_TRY(require_shape("the input", node.input().shape, {kUnknown, kUnknown, kUnknown, channels}));
  return require_weights(node);
}

Status infer_convolution(RankedNode node) {
  const auto& a = node.attributes<ConvolutionAttributes>();
  WEEBILL_TRY(require_operands(node));
  return slide(node, a.window, a.flags, a.output_channels());
}

Status infer_deconvolution(RankedNode node) {
  const auto& a = node.attributes<ConvolutionAttributes>();
  const Window& w = a.window;
  const Shape& input = node.input().shape;
  WEEBILL_TRY(require_operands(node));
  TransposedAxis rows{w.height, w.stride_height, w.dilation_height, w.pad_top, w.pad_bottom, 0, kUnknown};
  TransposedAxis columns{w.width, w.stride_width, w.dilation_width, w.pad_left, w.pad_right, 0, kUnknown};
  if (input[1] != kUnknown) WEEBILL_TRY(rows.resize("height", input[1], a.adjustment_height));
  if (input[2] != kUnknown) WEEBILL_TRY(columns.resize("width", input[2], a.adjustment_width));
  node.output().shape = {input[0], rows.output, columns.output, a.output_channels()};
  return kSuccess;
}

/// The whole filter is applied once for each pixel of `image`.
double taps_times(NodeRef node, const Shape& image) {
  return static_cast<double>(image.product(0, 3)) * static_cast<double>(node.input(kFilter).shape.elements());
}

template <class Operator>
class WindowStep : public OperatorStep<Operator> {
 protected:
  Status setup(ShapedNode node) override {
    WEEBILL_TRY(require_quantization_count(node.input(), node.input().shape[0]));
    return this->op_.setup(node.input().data, node.output().data, node.input().value.quantizations());
  }
};

class ConvolutionStep : public WindowStep<Convolution> {
 protected:
  Status create(NodeRef node, const Settings& settings) override {
    WEEBILL_TRY(require_weights(node));
    const auto& a = node.attributes<ConvolutionAttributes>();
    GemmArguments arguments = gemm_arguments(node, a.flags, settings);
    // A depthwise convolution waits on memory, and rounding its inputs would only add work.
    if (arguments.type->narrows && a.group_input_channels == 1) arguments.type = &gemm_types::kF32;
    const GemmType& type = *arguments.type;
    const Family<DepthwiseKernels>* depthwise = type.input == Element::kFloat  ? &families::kF32Depthwise
                                                : type.input == Element::kHalf ? &families::kF16Depthwise
                                                                               : &families::kInt8Depthwise;
    return op_.create(shape_of(a), arguments, type.is_dynamic() ? nullptr : depthwise);
  }

  Status reshape(ShapedNode node) override {
    const Shape& input = node.input().shape;
    return op_.reshape(input[0], input[1], input[2], nullptr, nullptr);
  }

  const char* kernel() const override { return op_.is_depthwise() ? "depthwise" : "gemm"; }
  double multiply_adds(ShapedNode node) const override { return taps_times(node, node.output().shape); }

  StripRule strip_rule(ShapedNode /*node*/) const override {
    using enum StripRule::Kind;
    return {op_.is_depthwise() ? kDepthwise : op_.patches().is_matrix() ? kPointwise : kWindow, op_.patches().rows};
  }

  void run_strip(ShapedNode /*node*/, size_t /*operand*/, const Strip& strip) const override { op_.run(strip); }
};

const WinogradTransforms* choose_transforms(NodeRef node) {
  const auto size = [&](int axis) {
    constexpr size_t kUsualSize = 56;
    const size_t known = node.output().shape.size(axis);
    return known != kUnknown ? known : kUsualSize;
  };
  return Winograd::choose(shape_of(node.attributes<ConvolutionAttributes>()), size(1), size(2));
}

class WinogradStep : public OperatorStep<Winograd> {
 protected:
  Status create(NodeRef node, const Settings& settings) override {
    WEEBILL_TRY(require_weights(node));
    const auto& a = node.attributes<ConvolutionAttributes>();
    threads_ = Threads(settings.pool).count();
    scratch_ = settings.scratch;
    return op_.create(shape_of(a), gemm_arguments(node, a.flags, settings), *choose_transforms(node));
  }

  Status reshape(ShapedNode node) override {
    const Shape& input = node.input().shape;
    return op_.reshape(input[0], input[1], input[2], threads_, *scratch_);
  }

  const char* kernel() const override { return "winograd"; }
  double multiply_adds(ShapedNode node) const override { return taps_times(node, node.output().shape); }

 private:
  size_t threads_ = 1;
  Buffer* scratch_ = nullptr;
};

class DeconvolutionStep final : public WindowStep<Deconvolution> {
  Status create(NodeRef node, const Settings& settings) override {
    WEEBILL_TRY(require_weights(node));
    return op_.create(shape_of(node.attributes<ConvolutionAttributes>()), gemm_arguments(node, 0, settings));
  }

  Status reshape(ShapedNode node) override {
    const auto& a = node.attributes<ConvolutionAttributes>();
    const Shape& input = node.input().shape;
    return op_.reshape(input[0], input[1], input[2], a.adjustment_height, a.adjustment_width, nullptr, nullptr);
  }

  const char* kernel() const override { return "gemm"; }
  double multiply_adds(ShapedNode node) const override { return taps_times(node, node.input().shape); }
};

}  // namespace

constinit decltype(kConvolution) kConvolution({
    .inputs = {kData, kPacked, kPacked | kOptional},
    .input_rank = 4,
    .traits = kClamps,
    .check = check,
    .infer = infer_convolution,
    .lower = lower_to<OrFilled<ConvolutionStep, fill_with_bias>>,
    .quantization = always<Quantization::kWeighted>,
});

constinit decltype(kDeconvolution) kDeconvolution({
    .inputs = {kData, kPacked, kPacked | kOptional},
    .input_rank = 4,
    .traits = kClamps,
    .check = check,
    .infer = infer_deconvolution,
    .lower = lower_to<DeconvolutionStep>,
    .quantization = always<Quantization::kWeighted>,
    .decompose = widen_deconvolution,
});

Lowering winograd_lowering(NodeRef node) {
  const bool suits = node.is(kConvolution) && packs_constants(node) && node.input().type.element == Element::kFloat &&
                     !node.attributes<ConvolutionAttributes>().has_channels_last();
  return suits && choose_transforms(node) != nullptr ? lower_to<OrFilled<WinogradStep, fill_with_bias>> : nullptr;
}

}  // namespace weebill::graph
