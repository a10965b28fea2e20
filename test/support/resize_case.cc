#include "test/support/resize_case.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace weebill::test {
namespace {

using enum ResizeKind;

/// Where an output row or column lies in the input.
double position(size_t index, size_t input, size_t output, uint32_t flags) {
  const auto i = static_cast<double>(index);
  const auto from = static_cast<double>(input);
  const auto to = static_cast<double>(output);
  if ((flags & XNN_FLAG_ALIGN_CORNERS) != 0) return output == 1 ? 0 : i * (from - 1) / (to - 1);
  const double half = (flags & XNN_FLAG_TENSORFLOW_LEGACY_MODE) != 0 ? 0 : 0.5;
  return std::clamp((i + half) * from / to - half, 0.0, from - 1);
}

/// In NCHW a whole image is one "pixel", with the gap after its last plane.
Pixels tensor_of(const ResizeCase& c, size_t pixels, size_t stride, Edge edge, Library library) {
  if (c.is_planar()) return {c.type(), c.batch.size, pixels * c.batch.channels, pixels * stride, edge, library};
  return {c.type(), c.batch.size * pixels, c.batch.channels, stride, edge, library};
}

}  // namespace

ResizeCase ResizeCase::draw(Random& random, ResizeKind kind) {
  const size_t channels = random.between(1, random.pick<size_t>({1, 4, 35}));
  return {kind,
          {random.between(1, 2), random.between(1, 7), random.between(1, 12), channels,
           channels + random.pick<size_t>({0, 0, 3}), channels + random.pick<size_t>({0, 0, 2})},
          random.between(1, 9),
          random.between(1, 20),
          random.pick<uint32_t>({0, XNN_FLAG_ALIGN_CORNERS, XNN_FLAG_TENSORFLOW_LEGACY_MODE})};
}

Refusal ResizeCase::spoil(Random& random) {
  switch (random.between(0, 6)) {
    case 0:
      output_height = 0;
      return {"output_height is 0"};
    case 1:
      output_width = 1 << 24;
      return {"output_width is 16777216", xnn_status_unsupported_parameter};
    case 2:
      batch.width = 0;
      return {"input_width is 0"};
    case 3:
      batch.height = 1 << 24;
      return {"input_height is 16777216", xnn_status_unsupported_parameter};
    case 4:
      batch.channels = 0;
      return {"channels is 0"};
    case 5:
      batch.input_stride = batch.channels - 1;
      return {"input_pixel_stride is"};
    default:
      batch.output_stride = batch.channels - 1;
      return {"output_pixel_stride is"};
  }
}

std::string ResizeCase::describe() const {
  std::string text = "kind, flags, batch and output size:";
  for (const size_t number : {static_cast<size_t>(kind), size_t{flags}, batch.size, batch.height, batch.width,
                              batch.channels, batch.input_stride, batch.output_stride, output_height, output_width}) {
    text.append(" ").append(std::to_string(number));
  }
  return text;
}

std::vector<double> ResizeCase::draw_input(Random& random) const {
  return random_values(random, type(), batch.size * batch.height * batch.width * batch.channels);
}

std::vector<double> ResizeCase::expected(const std::vector<double>& input) const {
  std::vector<double> output;
  for (size_t pixel = 0; pixel < batch.size * output_height * output_width; ++pixel) {
    const size_t first_row = pixel / output_width / output_height * batch.height;
    const double y = position(pixel / output_width % output_height, batch.height, output_height, flags);
    const double x = position(pixel % output_width, batch.width, output_width, flags);
    for (size_t channel = 0; channel < batch.channels; ++channel) {
      const auto along = [&](double row) {
        const double* values = &input[(first_row + static_cast<size_t>(row)) * batch.width * batch.channels + channel];
        const double left = values[static_cast<size_t>(x) * batch.channels];
        return left + (values[static_cast<size_t>(std::ceil(x)) * batch.channels] - left) * (x - std::floor(x));
      };
      output.push_back(along(y) + (along(std::ceil(y)) - along(y)) * (y - std::floor(y)));
    }
  }
  return output;
}

std::vector<double> ResizeCase::to_layout(const std::vector<double>& values) const {
  if (!is_planar()) return values;
  std::vector<double> planes(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    const size_t image = values.size() / batch.size;
    planes[i / image * image + i % batch.channels * (image / batch.channels) + i % image / batch.channels] = values[i];
  }
  return planes;
}

Pixels ResizeCase::input_tensor(const std::vector<double>& input, Edge edge, Library library) const {
  Pixels tensor = tensor_of(*this, batch.height * batch.width, batch.input_stride, edge, library);
  tensor.assign(to_layout(input));
  return tensor;
}

Pixels ResizeCase::output_tensor(Edge edge) const {
  return tensor_of(*this, output_height * output_width, batch.output_stride, edge, Library::kWeebill);
}

xnn_status ResizeCase::create(Library library, xnn_operator_t* op) const {
  switch (kind) {
    case kF32:
      return XNN(library, xnn_create_resize_bilinear2d_nhwc_f32)(output_height, output_width, flags, op);
    case kF16:
      return XNN(library, xnn_create_resize_bilinear2d_nhwc_f16)(output_height, output_width, flags, op);
    case kS8:
      return XNN(library, xnn_create_resize_bilinear2d_nhwc_s8)(output_height, output_width, flags, op);
    case kU8:
      return XNN(library, xnn_create_resize_bilinear2d_nhwc_u8)(output_height, output_width, flags, op);
    case kNchwF32:
      return XNN(library, xnn_create_resize_bilinear2d_nchw_f32)(output_height, output_width, flags, op);
    case kNchwF16:
      return XNN(library, xnn_create_resize_bilinear2d_nchw_f16)(output_height, output_width, flags, op);
  }
  std::abort();
}

xnn_status ResizeCase::reshape(Library library, xnn_operator_t op) const {
  size_t workspace_size = 0;
  size_t workspace_alignment = 0;
  const auto call = [&](auto function, auto... workspace) {
    return function(op, batch.size, batch.height, batch.width, batch.channels, batch.input_stride, batch.output_stride,
                    workspace..., nullptr);
  };
  switch (kind) {
    case kF32:
      return call(XNN(library, xnn_reshape_resize_bilinear2d_nhwc_f32), &workspace_size, &workspace_alignment);
    case kF16:
      return call(XNN(library, xnn_reshape_resize_bilinear2d_nhwc_f16), &workspace_size, &workspace_alignment);
    case kS8:
      return call(XNN(library, xnn_reshape_resize_bilinear2d_nhwc_s8), &workspace_size, &workspace_alignment);
    case kU8:
      return call(XNN(library, xnn_reshape_resize_bilinear2d_nhwc_u8), &workspace_size, &workspace_alignment);
    case kNchwF32:
      return call(XNN(library, xnn_reshape_resize_bilinear2d_nchw_f32));
    case kNchwF16:
      return call(XNN(library, xnn_reshape_resize_bilinear2d_nchw_f16));
  }
  std::abort();
}

xnn_status ResizeCase::setup(Library library, xnn_operator_t op, const void* input, void* output) const {
  switch (kind) {
    case kF32:
      return XNN(library, xnn_setup_resize_bilinear2d_nhwc_f32)(op, nullptr, at<float>(input), at<float>(output));
    case kF16:
      return XNN(library, xnn_setup_resize_bilinear2d_nhwc_f16)(op, nullptr, input, output);
    case kS8:
      return XNN(library, xnn_setup_resize_bilinear2d_nhwc_s8)(op, nullptr, at<int8_t>(input), at<int8_t>(output));
    case kU8:
      return XNN(library, xnn_setup_resize_bilinear2d_nhwc_u8)(op, nullptr, at<uint8_t>(input), at<uint8_t>(output));
    case kNchwF32:
      return XNN(library, xnn_setup_resize_bilinear2d_nchw_f32)(op, at<float>(input), at<float>(output));
    case kNchwF16:
      return XNN(library, xnn_setup_resize_bilinear2d_nchw_f16)(op, input, output);
  }
  std::abort();
}

xnn_status ResizeCase::prepare(Library library, xnn_operator_t* op) const {
  const xnn_status status = create(library, op);
  return status != xnn_status_success ? status : reshape(library, *op);
}

}  // namespace weebill::test
