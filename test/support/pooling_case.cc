#include "test/support/pooling_case.h"

#include <algorithm>
#include <cstdlib>

#include "test/support/operator.h"

namespace weebill::test {
namespace {

using enum PoolingKind;

WindowAxis axis_of(const PoolingCase& c, size_t length, size_t taps, size_t stride, size_t dilation, size_t before,
                   size_t after) {
  if (c.kind == kUnpool) return {length * taps - before - after, length, taps, taps, 1, before};
  if (c.kind == kArgmax) stride = taps;
  const size_t reach = (taps - 1) * dilation + 1;
  if ((c.flags & XNN_FLAG_TENSORFLOW_SAME_PADDING) == 0) {
    return {length, (before + length + after - reach) / stride + 1, taps, stride, dilation, before};
  }
  const size_t output = (length + stride - 1) / stride;
  return {length, output, taps, stride, dilation, (std::max((output - 1) * stride + reach, length) - length) / 2};
}

ptrdiff_t position(const WindowAxis& axis, size_t output, size_t tap) {
  return static_cast<ptrdiff_t>(output * axis.stride + tap * axis.dilation - axis.pad_before);
}

size_t nearest(const WindowAxis& axis, size_t output, size_t tap) {
  return std::clamp<ptrdiff_t>(position(axis, output, tap), 0, static_cast<ptrdiff_t>(axis.input) - 1);
}

std::vector<size_t> inside(const WindowAxis& axis, size_t output) {
  std::vector<size_t> indices;
  for (size_t tap = 0; tap < axis.taps; ++tap) {
    if (static_cast<size_t>(position(axis, output, tap)) < axis.input) indices.push_back(position(axis, output, tap));
  }
  return indices;
}

/// The pixels that a window takes in, column by column.
std::vector<size_t> window_pixels(const PoolingCase& c, size_t y, size_t x) {
  const auto along = [&](const WindowAxis& axis, size_t output) {
    std::vector<size_t> indices = inside(axis, output);
    if (c.is_max() && indices.empty()) indices = {nearest(axis, output, 0)};
    if (c.kind == kArgmax || (c.kind == kUnpool && !indices.empty())) {
      indices.clear();
      for (size_t tap = 0; tap < axis.taps; ++tap) indices.push_back(nearest(axis, output, tap));
    }
    return indices;
  };
  std::vector<size_t> pixels;
  const std::vector<size_t> rows = along(c.rows(), y);
  const size_t width = c.columns().input;
  for (const size_t column : along(c.columns(), x)) {
    for (const size_t row : rows) pixels.push_back(row * width + column);
  }
  return pixels;
}

/// The first NaN, or else the first maximum.
size_t winner(const std::vector<double>& taps) {
  const auto nan = std::ranges::find_if(taps, [](double tap) { return std::isnan(tap); });
  return (nan != taps.end() ? nan : std::ranges::max_element(taps)) - taps.begin();
}

double pooled(const PoolingCase& c, const std::vector<double>& taps) {
  if (c.is_max() || c.kind == kArgmax) return taps[winner(taps)];
  double sum = 0;
  for (const double tap : taps) sum += tap - c.input_zero_point;
  if (c.kind != kAverageQu8) return taps.empty() ? 0 : sum / static_cast<double>(taps.size());
  // The contract is one FP32 multiply.
  const double scale = double{c.input_scale} / c.output_scale / static_cast<double>(c.window.taps());
  return sum == 0 ? c.output_zero_point
                  : std::nearbyint(static_cast<float>(sum) * static_cast<float>(scale)) + c.output_zero_point;
}

/// visit(create, reshape, setup), with the functions of a kind that takes no indices.
xnn_status with_stages(PoolingKind kind, Library library, auto visit) {
  if (kind == kMaxF32) return visit(XNN_STAGES(library, max_pooling2d_nhwc_f32));
  if (kind == kMaxF16) return visit(XNN_STAGES(library, max_pooling2d_nhwc_f16));
  if (kind == kMaxS8) return visit(XNN_STAGES(library, max_pooling2d_nhwc_s8));
  if (kind == kMaxU8) return visit(XNN_STAGES(library, max_pooling2d_nhwc_u8));
  if (kind == kAverageF32) return visit(XNN_STAGES(library, average_pooling2d_nhwc_f32));
  if (kind == kAverageF16) return visit(XNN_STAGES(library, average_pooling2d_nhwc_f16));
  return visit(XNN_STAGES(library, average_pooling2d_nhwc_qu8));
}

}  // namespace

PoolingCase PoolingCase::draw(Random& random, PoolingKind kind, bool tame) {
  PoolingCase c = {kind, {}, {}};
  Window& w = c.window;
  const bool same = kind != kUnpool && random.one_in(4);
  // XNNPACK reads the wrong pixels if only one axis is dilated, or if the padding is more than one dilated step.
  const bool is_dilated = c.is_max() && !(tame && same) && random.one_in(2);
  const auto draw_axis = [&](uint32_t& taps, uint32_t& stride, uint32_t& dilation, uint32_t& before, uint32_t& after,
                             size_t longest) {
    taps = random.between(&taps == &w.width && w.height == 1 ? 2 : 1, 4);
    stride = c.has_index() ? taps : random.between(1, tame && (same || c.is_max()) ? std::min(taps, 3U) : 3);
    dilation = is_dilated && (tame || random.one_in(2)) ? 2 : 1;
    const size_t most_padding = !tame ? 5 : std::min(taps - 1, is_dilated ? dilation : taps);
    for (uint32_t* pad : {&before, &after}) *pad = same || random.one_in(2) ? 0 : random.between(0, most_padding);
    const size_t reach = (taps - 1) * dilation + 1;
    const size_t shortest = kind == kUnpool ? (before + after) / taps + 1
                            : tame          ? reach
                                            : subtract_or_zero(reach - 1, before + after) + 1;
    return shortest + random.between(0, kind == kUnpool ? longest / 4 : longest);
  };
  c.flags = same ? XNN_FLAG_TENSORFLOW_SAME_PADDING : 0;
  c.batch.size = random.between(1, 2);
  c.batch.height = draw_axis(w.height, w.stride_height, w.dilation_height, w.pad_top, w.pad_bottom, 4);
  c.batch.width = draw_axis(w.width, w.stride_width, w.dilation_width, w.pad_left, w.pad_right, 16);
  c.batch.channels = random.between(1, random.one_in(6) ? 80 : 20);
  c.batch.input_stride = c.batch.channels + random.pick<size_t>({0, 0, 3});
  c.batch.output_stride = c.batch.channels + random.pick<size_t>({0, 0, 2});

  const bool clamps = !c.has_index() && random.one_in(2);
  if (size_of(c.type()) == 1) {
    const float lowest = kind == kMaxS8 ? -128 : 0;
    c.output_min = lowest + (clamps ? 120 : 0);
    c.output_max = lowest + (clamps ? 230 : 255);
  } else if (clamps) {
    c.output_min = -0.125;
    c.output_max = 0.75;
  }
  if (kind == kAverageQu8) {
    c.input_zero_point = random.between(100, 150);
    c.output_zero_point = random.between(100, 150);
    c.input_scale = random.real(0.5, 2);
    c.output_scale = random.real(0.5, 2);
  }
  return c;
}

Refusal PoolingCase::spoil(Random& random) {
  switch (random.between(0, has_index() ? 5 : 9)) {
    case 0:
      window.width = 0;
      return {"the window's width is 0"};
    case 1:
      batch.height = 0;
      return {"input_height is 0"};
    case 2:
      batch.channels = 0;
      return {"channels is 0"};
    case 3:
      batch.input_stride = batch.channels - 1;
      return {"input_pixel_stride is"};
    case 4:
      batch.output_stride = batch.channels - 1;
      return {"output_pixel_stride is"};
    case 5:
      if (!is_max() && !has_index()) return spoil(random);
      window = {};
      return {"the window is 1x1"};
    case 6:
      window.stride_height = 0;
      return {"the stride's height is 0"};
    case 7:
      window.pad_left = 1;
      flags = XNN_FLAG_TENSORFLOW_SAME_PADDING;
      return {"together with explicit padding"};
    case 8:
      std::swap(output_min, output_max);
      return {"above output_max"};
    default:
      if (size_of(type()) == 1) return spoil(random);
      output_max = NAN;
      return {"output_max is NaN"};
  }
}

std::string PoolingCase::describe() const {
  std::string text = "kind, flags, window and batch:";
  const Window& w = window;
  for (const size_t number : std::initializer_list<size_t>{
           static_cast<size_t>(kind), flags, w.pad_top, w.pad_right, w.pad_bottom, w.pad_left, w.height, w.width,
           w.stride_height, w.stride_width, w.dilation_height, w.dilation_width, batch.size, batch.height, batch.width,
           batch.channels, batch.input_stride, batch.output_stride}) {
    text.append(" ").append(std::to_string(number));
  }
  return text;
}

PixelType PoolingCase::type() const {
  if (kind == kMaxF16 || kind == kAverageF16) return PixelType::kF16;
  if (kind == kMaxU8 || kind == kAverageQu8) return PixelType::kU8;
  return kind == kMaxS8 ? PixelType::kS8 : PixelType::kF32;
}

WindowAxis PoolingCase::rows() const {
  return axis_of(*this, batch.height, window.height, window.stride_height, window.dilation_height, window.pad_top,
                 window.pad_bottom);
}

WindowAxis PoolingCase::columns() const {
  return axis_of(*this, batch.width, window.width, window.stride_width, window.dilation_width, window.pad_left,
                 window.pad_right);
}

PoolingValues PoolingCase::draw_input(Random& random) const {
  PoolingValues input = {random_values(random, type(), batch.size * batch.height * batch.width * batch.channels)};
  for (double& value : input.values) {
    if (kind == kArgmax) value = std::round(value * 8);  // So that there are ties.
    if (kind == kUnpool) input.index.push_back(static_cast<double>(random.between(0, window.taps() - 1)));
  }
  return input;
}

PoolingValues PoolingCase::expected(const PoolingValues& input) const {
  const size_t channels = batch.channels;
  const size_t width = columns().output;
  const size_t windows = rows().output * width;
  const size_t image_pixels = rows().input * columns().input;
  PoolingValues output = {std::vector<double>(batch.size * output_height() * output_width() * channels)};
  std::vector<double> taps;
  for (size_t w = 0; w < batch.size * windows; ++w) {
    const std::vector<size_t> pixels = window_pixels(*this, w % windows / width, w % width);
    for (size_t channel = 0; channel < channels; ++channel) {
      const size_t element = w * channels + channel;
      const auto tap_element = [&](size_t pixel) { return (w / windows * image_pixels + pixel) * channels + channel; };
      if (kind == kUnpool) {
        const auto tap = static_cast<size_t>(input.index[element]);
        if (tap < pixels.size()) output.values[tap_element(pixels[tap])] = input.values[element];
        continue;
      }
      taps.clear();
      for (const size_t pixel : pixels) taps.push_back(input.values[tap_element(pixel)]);
      output.values[element] = std::clamp<double>(pooled(*this, taps), output_min, output_max);
      if (kind == kArgmax) output.index.push_back(static_cast<double>(winner(taps)));
    }
  }
  return output;
}

PoolingTensorSet PoolingCase::tensors(const PoolingValues& input, Edge edge, Library library) const {
  const size_t windows = has_index() ? batch.size * rows().output * columns().output : 0;
  PoolingTensorSet set = {
      {type(), batch.size * batch.height * batch.width, batch.channels, batch.input_stride, edge, library},
      {type(), batch.size * output_height() * output_width(), batch.channels, batch.output_stride, edge, library},
      {PixelType::kU32, windows, batch.channels, batch.channels, edge, library}};
  set.input.assign(input.values);
  if (kind == kUnpool) set.index.assign(input.index);
  return set;
}

testing::AssertionResult PoolingCase::holds(const PoolingTensorSet& tensors, const PoolingValues& output,
                                            double tolerance) const {
  if (kind == kArgmax) {
    if (auto result = tensors.index.holds(output.index, 0); !result) return result << " in the index";
  }
  return tensors.output.holds(output.values, is_max() || has_index() ? 0 : std::max(tolerance, rounding_of(type())));
}

xnn_status PoolingCase::create(Library library, xnn_operator_t* op) const {
  const auto call = [&](auto function, auto... rest) {
    return function(window.pad_top, window.pad_right, window.pad_bottom, window.pad_left, window.height, window.width,
                    rest..., flags, op);
  };
  const auto strided = [&](auto function, auto... rest) {
    return call(function, window.stride_height, window.stride_width, rest...);
  };
  switch (kind) {
    case kMaxF32:
      return strided(XNN(library, xnn_create_max_pooling2d_nhwc_f32), window.dilation_height, window.dilation_width,
                     output_min, output_max);
    case kMaxF16:
      return strided(XNN(library, xnn_create_max_pooling2d_nhwc_f16), window.dilation_height, window.dilation_width,
                     output_min, output_max);
    case kMaxS8:
      return strided(XNN(library, xnn_create_max_pooling2d_nhwc_s8), window.dilation_height, window.dilation_width,
                     static_cast<int8_t>(output_min), static_cast<int8_t>(output_max));
    case kMaxU8:
      return strided(XNN(library, xnn_create_max_pooling2d_nhwc_u8), window.dilation_height, window.dilation_width,
                     static_cast<uint8_t>(output_min), static_cast<uint8_t>(output_max));
    case kAverageF32:
      return strided(XNN(library, xnn_create_average_pooling2d_nhwc_f32), output_min, output_max);
    case kAverageF16:
      return strided(XNN(library, xnn_create_average_pooling2d_nhwc_f16), output_min, output_max);
    case kAverageQu8:
      return strided(XNN(library, xnn_create_average_pooling2d_nhwc_qu8), input_zero_point, input_scale,
                     output_zero_point, output_scale, static_cast<uint8_t>(output_min),
                     static_cast<uint8_t>(output_max));
    case kArgmax:
      return call(XNN(library, xnn_create_argmax_pooling2d_nhwc_f32));
    case kUnpool:
      return call(XNN(library, xnn_create_unpooling2d_nhwc_x32), batch.channels, batch.input_stride,
                  batch.output_stride);
  }
  std::abort();
}

xnn_status PoolingCase::reshape(Library library, xnn_operator_t op, Plan& plan) const {
  const auto call = [&](auto function, auto... workspace) {
    return function(op, batch.size, batch.height, batch.width, batch.channels, batch.input_stride, batch.output_stride,
                    workspace..., &plan.height, &plan.width, nullptr);
  };
  if (kind == kUnpool) {
    return XNN(library, xnn_reshape_unpooling2d_nhwc_x32)(op, batch.size, batch.height, batch.width, &plan.height,
                                                          &plan.width, nullptr);
  }
  if (kind == kArgmax) {
    return call(XNN(library, xnn_reshape_argmax_pooling2d_nhwc_f32), &plan.workspace_size, &plan.workspace_alignment);
  }
  return with_stages(kind, library, [&](auto, auto function, auto setup_function) {
    if constexpr (kTakesWorkspace<decltype(setup_function)>) {
      return call(function, &plan.workspace_size, &plan.workspace_alignment);
    } else {
      return call(function);
    }
  });
}

xnn_status PoolingCase::setup(Library library, xnn_operator_t op, void* workspace, const void* input, void* output,
                              uint32_t* index) const {
  if (kind == kUnpool) return XNN(library, xnn_setup_unpooling2d_nhwc_x32)(op, input, index, output);
  if (kind == kArgmax) {
    return XNN(library, xnn_setup_argmax_pooling2d_nhwc_f32)(op, workspace, at<float>(input), at<float>(output), index);
  }
  return with_stages(kind, library, [&](auto, auto, auto function) {
    if constexpr (kTakesWorkspace<decltype(function)>) {
      return function(op, workspace, AnyPointer{input}, AnyPointer{output});
    } else {
      return function(op, AnyPointer{input}, AnyPointer{output});
    }
  });
}

xnn_status PoolingCase::prepare(Library library, xnn_operator_t* op, Plan& plan) const {
  const xnn_status status = create(library, op);
  return status != xnn_status_success ? status : reshape(library, *op, plan);
}

}  // namespace weebill::test
