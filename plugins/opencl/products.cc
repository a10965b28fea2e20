// Convolutions, fully connected layers and matrix products, all on one kernel.
#include <cstring>

#include "kernel_sources.h"
#include "plugins/opencl/ops.h"

namespace weebill::opencl {
namespace {

enum Attribute : uint8_t { kIs1hwo = 11, kGroups = 12, kGroupInputs = 13, kGroupOutputs = 14 };
enum class Kind : uint8_t { kMatrices, kConvolution, kDeconvolution };

/// Weights as the kernel reads them. On a GPU each line of all the columns is whole, so that neighbouring work-items
/// read neighbouring memory. On a CPU each panel is.
struct Layout {
  Layout(const Tuning& tuning, int64_t of_depth, int64_t of_columns)
      : depth(of_depth),
        columns(of_columns),
        width(int64_t{tuning.lanes} * tuning.vectors),
        panels(divide_up(columns, width)),
        line_stride(tuning.is_gpu ? panels * width : width),
        panel_stride(tuning.is_gpu ? width : depth * width) {}

  int64_t count() const { return depth * panels * width; }
  int64_t place(int64_t line, int64_t column) const {
    return column / width * panel_stride + line * line_stride + column % width;
  }

  int64_t depth;
  int64_t columns;
  int64_t width;
  int64_t panels;
  int64_t line_stride;
  int64_t panel_stride;
};

struct Product {
  Kind kind;
  Layout layout;
  /// Of a tap.
  int64_t inputs;
  Operand weights;
  Buffer scales;
  Buffer biases;
  Buffer padding;

  /// `offsets` has those of each group or matrix, and the strides are between pixels.
  void launch(const Node& node, Plan& plan, const std::vector<cl_int4>& offsets, int64_t pixels, int64_t input_stride,
              int64_t output_stride) const {
    const Tuning& tuning = plan.settings.tuning;
    const Operand input = plan.read(node.input());
    const Operand output = plan.write(node);
    const int rows = pixels == 1 ? 1 : tuning.rows;
    plan.launch({sources::gemm,
                 "gemm",
                 {{"IN", input.type},
                  {"OTHER", weights.type},
                  {"OUT", output.type},
                  {"KIND", std::to_string(static_cast<int>(kind))},
                  {"ROWS", std::to_string(rows)},
                  {"VECTORS", std::to_string(tuning.vectors)},
                  {"LOADS_FOURS", tuning.is_gpu ? "1" : "0"}}},
                {layout.panels, divide_up(pixels, rows), std::ssize(offsets)}, input.buffer, padding, weights.buffer,
                scales, biases, plan.table(offsets), output.buffer, ints(pixels, inputs, layout.columns),
                ints(input_stride, output_stride, layout.line_stride, layout.panel_stride),
                kind == Kind::kMatrices ? Window() : Window::of(node),
                cl_float2{{input.input_coding().s[1], weights.input_coding().s[1]}}, output.output_coding());
    plan.multiply_adds = static_cast<double>(count_of(node.output())) * static_cast<double>(layout.depth);
  }
};

/// With constant weights. `strides` are theirs between channels and between lines.
Planner compile(const Node& node, const Settings& settings, Kind kind, int64_t groups, int64_t inputs, int64_t outputs,
                std::array<int64_t, 2> strides) {
  const Tensor& filter = node.input(1);
  const Layout layout(settings.tuning, count_of(filter) / (groups * outputs), outputs);
  const size_t bytes = element_bytes(filter);
  if (groups * layout.count() > INT32_MAX) throw Error("a layer's weights are above the limit of 2^31");
  std::vector<char> packed(groups * layout.count() * bytes);
  std::vector<cl_int4> offsets;
  for (int64_t group = 0; group < groups; ++group) {
    offsets.push_back(ints(group * inputs, group * layout.count(), group * outputs, group * outputs));
    for (int64_t column = 0; column < outputs; ++column) {
      for (int64_t line = 0; line < layout.depth; ++line) {
        std::memcpy(&packed[(group * layout.count() + layout.place(line, column)) * bytes],
                    static_cast<const char*>(filter.data) +
                        ((group * outputs + column) * strides[0] + line * strides[1]) * bytes,
                    bytes);
      }
    }
  }
  const auto [scales, biases] = scales_and_biases(node, groups * outputs);
  const std::vector padding(inputs * element_bytes(node.input()),
                            static_cast<char>(node.input().quantization.zero_point));
  const Operand weights{settings.upload(packed), type_name(filter), filter.quantization};
  const Product product{
      kind, layout, inputs, weights, settings.upload(scales), settings.upload(biases), settings.upload(padding)};
  return [=](Plan& plan) {
    product.launch(node, plan, offsets, count_of(node.output()) / (groups * outputs), groups * inputs,
                   groups * outputs);
  };
}

template <Kind kKind>
Planner compile_convolution(const Node& node, const Settings& settings) {
  const int64_t groups = node.integer(kGroups);
  const int64_t inputs = node.integer(kGroupInputs);
  const int64_t outputs = node.integer(kGroupOutputs);
  if (kKind == Kind::kConvolution && inputs == 1 && outputs == 1) return compile_depthwise(node, settings);
  // It has no padding, and its window and strides are 1.
  const bool is_pointwise = kKind == Kind::kConvolution &&
                            std::ranges::equal(std::span(node.attributes, 8), std::array{0, 0, 0, 0, 1, 1, 1, 1});
  const int64_t depth = count_of(node.input(1)) / (groups * outputs);
  return compile(
      node, settings, is_pointwise ? Kind::kMatrices : kKind, groups, inputs, outputs,
      node.integer(kIs1hwo) != 0 ? std::array<int64_t, 2>{1, groups * outputs} : std::array<int64_t, 2>{depth, 1});
}

Planner compile_fully_connected(const Node& node, const Settings& settings) {
  const bool is_transposed = node.integer(0) != 0;
  const int64_t inputs = node.input(1).shape[is_transposed ? 0 : 1];
  const int64_t outputs = node.input(1).shape[is_transposed ? 1 : 0];
  return compile(node, settings, Kind::kMatrices, 1, inputs, outputs,
                 is_transposed ? std::array<int64_t, 2>{1, outputs} : std::array<int64_t, 2>{inputs, 1});
}

/// The second operand is first packed on the device.
void plan_matrices(const Node& node, Plan& plan) {
  Sizes a = shape_of(node.input(0));
  Sizes b = shape_of(node.input(1));
  const bool is_transposed = node.integer(0) != 0 || b.size() == 1;
  const size_t rank = std::max({a.size(), b.size(), size_t{2}});
  for (Sizes* shape : {&a, &b}) shape->insert(shape->begin(), rank - shape->size(), 1);
  const int64_t rows = a[rank - 2];
  const Layout layout(plan.settings.tuning, a.back(), b[rank - (is_transposed ? 2 : 1)]);

  const int64_t matrices = product(std::span(b).first(rank - 2));
  const size_t bytes = element_bytes(node.input(1));
  Operand weights = plan.read(node.input(1));
  const Buffer given = std::exchange(weights.buffer, plan.scratch(matrices * layout.count(), bytes));
  const int64_t column_stride = is_transposed ? layout.depth : 1;
  const auto pack = [&](int64_t first_panel, int64_t panels, int64_t width) {
    std::vector<MovedAxis> axes = {
        strided(matrices, layout.depth * layout.columns), strided(panels, layout.width * column_stride),
        strided(layout.depth, is_transposed ? 1 : layout.columns), strided(width, column_stride)};
    for (int64_t& source : axes[1].sources) source += first_panel * layout.width * column_stride;
    std::tie(axes[0].stride, axes[1].stride, axes[2].stride) =
        std::tuple(layout.count(), layout.panel_stride, layout.line_stride);
    move(plan, given, weights.buffer, bytes, axes, first_panel * layout.panel_stride);
  };
  pack(0, layout.columns / layout.width, layout.width);
  pack(layout.columns / layout.width, 1, layout.columns % layout.width);

  std::vector<cl_int4> offsets(count_of(node.output()) / (rows * layout.columns));
  for (int64_t matrix = 0; matrix < std::ssize(offsets); ++matrix) {
    std::array<int64_t, 2> places = {};
    std::array<int64_t, 2> strides = {rows * layout.depth, layout.count()};
    int64_t rest = matrix;
    for (size_t axis = rank - 2; axis-- > 0; rest /= std::max(a[axis], b[axis])) {
      for (size_t side = 0; const int64_t size : {a[axis], b[axis]}) {
        places[side] += rest % size * strides[side];
        strides[side++] *= size;
      }
    }
    offsets[matrix] = ints(places[0], places[1], matrix * rows * layout.columns);
  }
  const auto [scales, biases] = scales_and_biases(node, layout.columns);
  Product{Kind::kMatrices, layout, layout.depth, weights, plan.table(scales), plan.table(biases), given}.launch(
      node, plan, offsets, rows, layout.depth, layout.columns);
}

bool multiplies(const Node& node) {
  const Tensor& filter = node.input(1);
  const bool has_channel_scales = is_byte(filter) && filter.channel_scales != nullptr;
  return maps_reals(node) && node.input().type != weebill_type_float16 && (has_reals(filter) || has_channel_scales);
}

bool has_weights(const Node& node) {
  return multiplies(node) && node.input(1).is_constant && count_of(node.input(1)) != 0 &&
         (!node.has_input(2) || node.input(2).is_constant);
}

bool convolves(const Node& node) { return has_weights(node) && Window::suits(node); }

constexpr Op kOps[] = {
    {"convolution", convolves, compile_convolution<Kind::kConvolution>},
    {"deconvolution", convolves, compile_convolution<Kind::kDeconvolution>},
    {"fully_connected", [](const Node& node) { return has_weights(node) && node.integer(2) == 0; },
     compile_fully_connected},
    {"matrix_multiply", [](const Node& node) { return multiplies(node) && has_reals(node.input(1)); },
     planned_by<plan_matrices>},
};

}  // namespace

std::array<std::vector<float>, 2> scales_and_biases(const Node& node, int64_t channels) {
  const auto scale_of = [](const Tensor& x) { return x.quantization.scale != 0 ? x.quantization.scale : 1; };
  const Tensor& filter = node.input(1);
  std::vector<float> scales(channels);
  std::vector<float> biases = node.has_input(2) ? numbers_in<float>(node.input(2)) : std::vector<float>(channels);
  // An integer bias is in the units of the sums, as is any where only the weights are integers.
  const bool is_scaled = node.has_input(2) && (node.input(2).type == weebill_type_int32 || !is_byte(node.input()));
  for (int64_t channel = 0; channel < channels; ++channel) {
    scales[channel] =
        scale_of(node.input()) * (filter.channel_scales != nullptr ? filter.channel_scales[channel] : scale_of(filter));
    biases[channel] *= is_scaled ? scales[channel] : 1;
  }
  return {scales, biases};
}

std::span<const Op> product_ops() { return kOps; }

}  // namespace weebill::opencl
