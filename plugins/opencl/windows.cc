// Depthwise convolution and pooling.
#include "kernel_sources.h"
#include "plugins/opencl/ops.h"

namespace weebill::opencl {
namespace {

enum Attribute : uint8_t {
  kTop = 0,
  kRight = 1,
  kBottom = 2,
  kLeft = 3,
  kTaps = 4,
  kStride = 6,
  kDilation = 8,
  kIsSame = 10,
  kIs1hwo = 11
};

struct Sliding {
  const char* start;
  const char* combination;
  bool averages = false;
  Buffer weights = {};
  Buffer biases = {};

  void launch(const Node& node, Plan& plan) const {
    constexpr int64_t kPixels = 4;
    const Operand input = plan.read(node.input());
    const Operand output = plan.write(node);
    const Sizes shape = shape_of(node.output());
    plan.launch({sources::slide,
                 "slide",
                 {{"IN", input.type},
                  {"OUT", output.type},
                  {"PIXELS", std::to_string(kPixels)},
                  {"START", start},
                  {"COMBINE(total, x, weight)", combination},
                  {"AVERAGES", averages ? "1" : "0"}}},
                {divide_up(shape[3], plan.settings.tuning.lanes), divide_up(shape[2], kPixels), shape[0] * shape[1]},
                input.buffer, weights, biases, output.buffer, ints(shape[3], shape[0] * shape[1]), Window::of(node),
                input.input_coding(), output.output_coding());
  }
};

/// Whether each window has a pixel, without which a maximum is taken from the border.
bool meets_image(const Node& node) {
  const auto holds = [&](size_t axis, size_t before, size_t after) {
    const int64_t most = std::max(node.integer(before), node.integer(after));
    return node.integer(kDilation + axis) == 1 ? most < node.integer(kTaps + axis)
                                               : most == 0 && node.integer(kIsSame) == 0;
  };
  return holds(0, kTop, kBottom) && holds(1, kLeft, kRight) && node.input().shape[1] != 0 && node.input().shape[2] != 0;
}

void plan_maximum(const Node& node, Plan& plan) { Sliding{"-INFINITY", "GREATER(total, x)"}.launch(node, plan); }
void plan_average(const Node& node, Plan& plan) { Sliding{"0", "(total + x)", true}.launch(node, plan); }

bool pools(const Node& node) { return maps_reals(node) && Window::suits(node); }

constexpr Op kOps[] = {
    {"average_pooling", pools, planned_by<plan_average>},
    {"max_pooling", [](const Node& node) { return pools(node) && meets_image(node); }, planned_by<plan_maximum>},
};

}  // namespace

bool Window::suits(const Node& node) {
  return std::all_of(node.attributes, node.attributes + kIsSame, [](double number) { return number < 1 << 14; });
}

Window Window::of(const Node& node) {
  const auto pair = [&](size_t height) { return ints(node.integer(height + 1), node.integer(height)); };
  const auto sides = [](const Tensor& x) { return ints(x.shape[2], x.shape[1]); };
  Window w{sides(node.input()), sides(node.output()), pair(kTaps),
           pair(kStride),       pair(kDilation),      ints(node.integer(kLeft), node.integer(kTop))};
  for (size_t axis = 0; axis < 2 && node.integer(kIsSame) != 0 && node.op != std::string_view("deconvolution");
       ++axis) {
    const int reach = (w.taps.s[axis] - 1) * w.dilation.s[axis] + 1;
    w.padding.s[axis] = std::max((w.output.s[axis] - 1) * w.stride.s[axis] + reach - w.input.s[axis], 0) / 2;
  }
  return w;
}

Planner compile_depthwise(const Node& node, const Settings& settings) {
  const Tensor& filter = node.input(1);
  const int64_t taps = node.integer(kTaps) * node.integer(kTaps + 1);
  const int64_t channels = count_of(filter) / taps;
  const auto [scales, biases] = scales_and_biases(node, channels);
  // The kernel applies the input's scale itself.
  const float input_scale = is_byte(node.input()) ? node.input().quantization.scale : 1;
  const std::vector<float> stored = numbers_in<float>(filter);
  std::vector<float> weights(stored.size());
  for (int64_t place = 0; place < std::ssize(weights); ++place) {
    const int64_t channel = place % channels;
    const float number = stored[node.integer(kIs1hwo) != 0 ? place : channel * taps + place / channels];
    weights[place] = (number - static_cast<float>(filter.quantization.zero_point)) * (scales[channel] / input_scale);
  }
  const Sliding sliding{"load_float(biases + channel)", "mad(x, weight, total)", false, settings.upload(weights),
                        settings.upload(biases)};
  return [=](Plan& plan) {
    sliding.launch(node, plan);
    plan.multiply_adds = static_cast<double>(count_of(node.output()) * taps);
  };
}

std::span<const Op> window_ops() { return kOps; }

}  // namespace weebill::opencl
