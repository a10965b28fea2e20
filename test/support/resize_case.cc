#include "test/support/resize_case.h"

#include <algorithm>
#include <cmath>

#include "test/support/operator.h"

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

/// visit(create, reshape, setup), with that kind's functions.
xnn_status with_stages(ResizeKind kind, Library library, auto visit) {
  if (kind == kF32) return visit(XNN_STAGES(library, resize_bilinear2d_nhwc_f32));
  if (kind == kF16) return visit(XNN_STAGES(library, resize_bilinear2d_nhwc_f16));
  if (kind == kS8) return visit(XNN_STAGES(library, resize_bilinear2d_nhwc_s8));
  if (kind == kU8) return visit(XNN_STAGES(library, resize_bilinear2d_nhwc_u8));
  if (kind == kNchwF32) return visit(XNN_STAGES(library, resize_bilinear2d_nchw_f32));
  return visit(XNN_STAGES(library, resize_bilinear2d_nchw_f16));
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
  return with_stages(kind, library,
                     [&](auto function, auto, auto) { return function(output_height, output_width, flags, op); });
}

xnn_status ResizeCase::reshape(Library library, xnn_operator_t op) const {
  return with_stages(kind, library, [&](auto, auto function, auto setup_function) {
    const auto call = [&](auto... workspace) {
      return function(op, batch.size, batch.height, batch.width, batch.channels, batch.input_stride,
                      batch.output_stride, workspace..., nullptr);
    };
    if constexpr (kTakesWorkspace<decltype(setup_function)>) {
      size_t workspace_size = 0;
      size_t workspace_alignment = 0;
      return call(&workspace_size, &workspace_alignment);
    } else {
      return call();
    }
  });
}

xnn_status ResizeCase::setup(Library library, xnn_operator_t op, const void* input, void* output) const {
  return with_stages(kind, library, [&](auto, auto, auto function) {
    if constexpr (kTakesWorkspace<decltype(function)>) {
      return function(op, nullptr, AnyPointer{input}, AnyPointer{output});
    } else {
      return function(op, AnyPointer{input}, AnyPointer{output});
    }
  });
}

xnn_status ResizeCase::prepare(Library library, xnn_operator_t* op) const {
  const xnn_status status = create(library, op);
  return status != xnn_status_success ? status : reshape(library, *op);
}

}  // namespace weebill::test
