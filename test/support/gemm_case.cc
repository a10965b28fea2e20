#include "test/support/gemm_case.h"

#include <algorithm>

#include "test/support/allocator.h"
#include "test/support/operator.h"

namespace weebill::test {
namespace {

using enum GemmKind;

/// From NHWC order to NCHW.
std::vector<double> to_planes(const std::vector<double>& values, size_t pixels, size_t channels) {
  std::vector<double> planes(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    planes[(i / channels / pixels * channels + i % channels) * pixels + i / channels % pixels] = values[i];
  }
  return planes;
}

Window draw_window(Random& random, bool same_padding) {
  const auto draw = [&](std::initializer_list<uint32_t> choices) { return random.pick(choices); };
  const auto pad = [&] { return same_padding ? 0 : draw({0, 0, 1, 1, 2, 4}); };
  if (random.one_in(5)) return {};
  if (random.one_in(2)) {
    const uint32_t size = draw({3, 3, 5, 7});
    const uint32_t stride = draw({1, 2});
    const uint32_t half = same_padding ? 0 : size / 2;
    return {half, half, half, half, size, size, stride, stride};
  }
  return {pad(),
          pad(),
          pad(),
          pad(),
          draw({1, 2, 3, 4, 5}),
          draw({1, 2, 3, 3, 5, 9}),
          draw({1, 1, 2, 3, 4}),
          draw({1, 1, 2, 3, 6}),
          draw({1, 1, 2, 3}),
          draw({1, 1, 1, 2, 4})};
}

}  // namespace

GemmCase GemmCase::matrix(const GemmType* type, size_t rows, size_t depth, size_t columns) {
  return {kFullyConnected, type, {{}, 1, depth, columns, depth, columns}, rows};
}

GemmCase GemmCase::draw(Random& random, GemmKind kind, const GemmType* type) {
  GemmCase c = matrix(type, 1, random.between(1, 70), random.between(1, 70));
  ConvolutionShape& shape = c.shape;
  c.kind = kind;
  if (type->scales == WeightScales::kPerBlock) {
    shape.group_input_channels = 32 * random.between(1, 6);
  } else if (c.is_matrix()) {
    if (random.one_in(3)) c.flags = XNN_FLAG_TRANSPOSE_WEIGHTS;
  } else {
    if (kind != kDeconvolution && random.one_in(4)) c.flags = XNN_FLAG_TENSORFLOW_SAME_PADDING;
    shape.window = draw_window(random, c.flags != 0);
    shape.groups = random.pick({1, 1, 2, 3});
    shape.group_input_channels = random.between(1, random.pick<size_t>({3, 12}));
    shape.group_output_channels = random.between(1, 40 / shape.groups);
    if (random.one_in(3)) {
      shape.groups = random.between(1, 70);
      shape.group_input_channels = 1;
      shape.group_output_channels = random.pick({1, 1, 1, 2});
      if (kind != kDeconvolution && random.one_in(2)) c.flags |= XNN_FLAG_DEPTHWISE_CONVOLUTION;
    }
    if (kind == kPlanar && random.one_in(4)) c.flags |= XNN_FLAG_INPUT_NHWC;
  }
  shape.input_stride = shape.input_channels() + random.pick({0, 0, 3});
  shape.output_stride = shape.output_channels() + random.pick({0, 0, 5});
  c.draw_images(random);
  return c;
}

void GemmCase::draw_images(Random& random) {
  batch = random.between(1, is_matrix() ? 20 : 2);
  if (is_matrix()) return;
  const Window& window = shape.window;
  height = random.between(1, kind == kDeconvolution ? 3 : 6);
  width = random.between(1, kind == kDeconvolution ? 9 : 20);
  if (kind == kDeconvolution) {
    adjustment_height = random.between(0, window.stride_height - 1);
    adjustment_width = random.between(0, window.stride_width - 1);
  }
  while (output_height() == 0) height += random.between(1, 3);
  while (output_width() == 0) width += random.between(1, 9);
}

Refusal GemmCase::spoil(Random& random, Weights& w) {
  GemmArguments& arguments = w.arguments;
  const auto zero = [](auto& value, const char* phrase) {
    value = 0;
    return Refusal{phrase};
  };
  switch (random.between(is_matrix() ? 7 : 0, 14)) {
    case 0:
      return zero(shape.window.height, "the window's height is 0");
    case 1:
      return zero(shape.window.stride_width, "the stride's width is 0");
    case 2:
      return zero(shape.window.dilation_height, "dilation_height is 0");
    case 3:
      return zero(shape.groups, "groups is 0");
    case 4:
      return zero(height, "input_height is 0");
    case 5:
      return zero(width, "input_width is 0");
    case 6:
      adjustment_width = shape.window.stride_width;
      if (kind == kDeconvolution) return {"adjustment_width is"};
      flags |= XNN_FLAG_TENSORFLOW_SAME_PADDING;
      shape.window.pad_left = 1;
      return {"together with explicit padding"};
    case 7:
      return zero(shape.group_input_channels, "input_channels is 0");
    case 8:
      return zero(shape.group_output_channels, "output_channels is 0");
    case 9:
      shape.input_stride = shape.input_channels() - 1;
      return {"less than the"};
    case 10:
      shape.output_stride = shape.output_channels() - 1;
      return {"less than the"};
    case 11:
      if (type->requantizes()) return zero(arguments.input.scale, "input_scale is 0");
      arguments.output_min = NAN;
      return {"output_min is NaN"};
    case 12:
      if (type->requantizes()) {
        arguments.output.scale = INFINITY;
        return {"output_scale is inf"};
      }
      arguments.output_max = NAN;
      return {"output_max is NaN"};
    case 13:
      if (type->scales == WeightScales::kPerTensor && kind != kDeconvolution)
        return zero(w.tensor_scale, "kernel_scale is 0");
      if (type->scales == WeightScales::kPerChannel && !type->is_dynamic() &&
          (kind == kConvolution || !type->is_staged())) {
        return zero(*static_cast<float*>(w.scales()), "kernel_scale[0] is 0");
      }
      if (type->weights == Element::kInt4 && type->is_dynamic()) {
        arguments.kernel_zero_point = 5;
        return {"kernel_zero_point is 5"};
      }
      [[fallthrough]];
    default:
      arguments.output_min = 2;
      arguments.output_max = 1;
      return {"output_min is 2, above output_max of 1"};
  }
}

std::string GemmCase::describe() const {
  const Window& w = shape.window;
  const auto types = types_of(kFullyConnected);
  std::string text = "kind, type, flags, window, groups, channels, strides and images:";
  for (const size_t number :
       std::initializer_list<size_t>{static_cast<size_t>(kind),
                                     static_cast<size_t>(std::ranges::find(types, type) - types.begin()),
                                     flags,
                                     w.pad_top,
                                     w.pad_right,
                                     w.pad_bottom,
                                     w.pad_left,
                                     w.height,
                                     w.width,
                                     w.stride_height,
                                     w.stride_width,
                                     w.dilation_height,
                                     w.dilation_width,
                                     shape.groups,
                                     shape.group_input_channels,
                                     shape.group_output_channels,
                                     shape.input_stride,
                                     shape.output_stride,
                                     batch,
                                     height,
                                     width,
                                     adjustment_height,
                                     adjustment_width}) {
    text.append(" ").append(std::to_string(number));
  }
  return text;
}

GemmCase::Axis GemmCase::axis(size_t input, size_t taps, size_t stride, size_t dilation, size_t before, size_t after,
                              size_t adjustment) const {
  const size_t reach = (taps - 1) * dilation + 1;
  size_t output = before + input + after < reach ? 0 : (before + input + after - reach) / stride + 1;
  if (kind == kDeconvolution) {
    output = subtract_or_zero((input - 1) * stride + reach + adjustment, before + after);
  } else if ((flags & XNN_FLAG_TENSORFLOW_SAME_PADDING) != 0) {
    output = divide_up(input, stride);
    before = subtract_or_zero((output - 1) * stride + reach, input) / 2;
  }
  std::vector<size_t> sources(output * taps, SIZE_MAX);
  for (size_t i = 0; i < (kind == kDeconvolution ? input : output); ++i) {
    for (size_t tap = 0; tap < taps; ++tap) {
      const size_t other = i * stride + tap * dilation - before;
      if (kind == kDeconvolution && other < output) sources[other * taps + tap] = i;
      if (kind != kDeconvolution && other < input) sources[i * taps + tap] = other;
    }
  }
  return {output, sources};
}

GemmCase::Axis GemmCase::vertical() const {
  const Window& w = shape.window;
  return axis(height, w.height, w.stride_height, w.dilation_height, w.pad_top, w.pad_bottom, adjustment_height);
}

GemmCase::Axis GemmCase::horizontal() const {
  const Window& w = shape.window;
  return axis(width, w.width, w.stride_width, w.dilation_width, w.pad_left, w.pad_right, adjustment_width);
}

Weights GemmCase::draw_weights(Random& random, Library library) const {
  static_assert(XNN_FLAG_DEPTHWISE_CONVOLUTION == XNN_FLAG_TRANSPOSE_WEIGHTS);
  Weights w(random, *type, shape.output_channels(), shape.depth(), (flags & XNN_FLAG_TRANSPOSE_WEIGHTS) != 0, library);
  w.arguments.flags = flags;
  return w;
}

Trial GemmCase::draw_trial(Random& random, const Weights& w, Library library) const {
  const auto tensor = [&](Element element, bool is_planar, size_t pixels, size_t channels, size_t stride) {
    return is_planar ? Pixels(pixel_type(element), batch, pixels * channels, pixels * stride, random.edge(), library)
                     : Pixels(pixel_type(element), batch * pixels, channels, stride, random.edge(), library);
  };
  const size_t channels = shape.input_channels();
  Trial trial{random_values(random, pixel_type(type->input), batch * height * width * channels),
              tensor(type->input, has_planar_input(), height * width, channels, shape.input_stride),
              tensor(type->output, kind == kPlanar, output_height() * output_width(), shape.output_channels(),
                     shape.output_stride),
              Guarded(w.draw_quantization(random, batch))};
  trial.input.assign(has_planar_input() ? to_planes(trial.values, height * width, channels) : trial.values);
  return trial;
}

std::vector<double> GemmCase::expected(const Weights& w, const Trial& trial) const {
  const Axis rows = vertical();
  const Axis columns = horizontal();
  const Window& window = shape.window;
  const size_t pixels = rows.output * columns.output;
  const size_t channels = shape.group_input_channels;
  std::vector<double> patch(shape.depth());
  std::vector<double> outputs;
  for (size_t pixel = 0; pixel < batch * pixels; ++pixel) {
    const size_t image = pixel / pixels;
    const xnn_quantization_params quantization = trial.quantization[image];
    for (size_t group = 0; group < shape.groups; ++group) {
      for (size_t tap = 0; tap < window.taps(); ++tap) {
        const size_t y = rows.sources[pixel % pixels / columns.output * window.height + tap / window.width];
        const size_t x = columns.sources[pixel % columns.output * window.width + tap % window.width];
        const size_t first = (((image * height + y) * width + x) * shape.groups + group) * channels;
        for (size_t c = 0; c < channels; ++c) {
          patch[tap * channels + c] =
              y == SIZE_MAX || x == SIZE_MAX ? 0 : trial.values[first + c] - quantization.zero_point;
        }
      }
      for (size_t c = 0; c < shape.group_output_channels; ++c) {
        outputs.push_back(w.output_for(patch, group * shape.group_output_channels + c, quantization.scale));
      }
    }
  }
  return kind == kPlanar ? to_planes(outputs, pixels, shape.output_channels()) : outputs;
}

testing::AssertionResult GemmCase::is_right(const Weights& w, const Trial& trial) const {
  const std::vector<double> outputs = expected(w, trial);
  testing::AssertionResult result = trial.output.holds(outputs, w.tolerance(outputs));
  return result ? result : result << "\n" << describe();
}

void check_run(const GemmCase& c, xnn_operator_t op, const Weights& w, const Trial& trial, bool threaded) {
  ASSERT_SUCCESS(c.reshape(Library::kWeebill, op)) << c.describe();
  ASSERT_SUCCESS(c.setup(Library::kWeebill, op, w, trial));
  ASSERT_TRUE(threaded ? runs_alike_on_any_threads(op, trial.output.bytes()) : succeeded(xnn_run_operator(op, nullptr)))
      << c.describe();
  ASSERT_TRUE(c.is_right(w, trial));
}

void check_gemm(Random& random, const GemmCase& c, bool threaded) {
  const Weights w = c.draw_weights(random);
  ScopedOperator op;
  ASSERT_SUCCESS(c.create(Library::kWeebill, w, op.out())) << c.describe();
  check_run(c, op, w, c.draw_trial(random, w), threaded);
}

void check_random_gemms(GemmKind kind, size_t count) {
  Random random(1);
  for (size_t i = 0; i < count * types_of(kind).size() && !testing::Test::HasFailure(); ++i) {
    GemmCase c = GemmCase::draw(random, kind, types_of(kind)[i / count]);
    const Weights w = c.draw_weights(random);
    ScopedOperator op;
    ASSERT_SUCCESS(c.create(Library::kWeebill, w, op.out())) << c.describe();
    for (int shape = 0; shape < 2; ++shape, c.draw_images(random)) {
      if (random.one_in(20)) c.batch = 0;
      check_run(c, op, w, c.draw_trial(random, w));
    }
  }
}

void check_gemm_failures(GemmKind kind) {
  constexpr Library kOurs = Library::kWeebill;
  Random random(2);
  for (size_t i = 0; i < 25 * types_of(kind).size(); ++i) {
    GemmCase c = GemmCase::draw(random, kind, types_of(kind)[i / 25]);
    Weights w = c.draw_weights(random);
    if (i % 5 == 0) fail_each_allocation([&] { return c.prepare(kOurs, w, ScopedOperator().out()); });
    GemmCase huge = c;
    huge.batch = SIZE_MAX / 2 + 1;
    EXPECT_TRUE(refused(huge.prepare(kOurs, w, ScopedOperator().out()), "overflows")) << c.describe();
    const Refusal refusal = c.spoil(random, w);
    ASSERT_TRUE(refused(c.prepare(kOurs, w, ScopedOperator().out()), refusal.phrase, refusal.status)) << c.describe();
  }
}

}  // namespace weebill::test
