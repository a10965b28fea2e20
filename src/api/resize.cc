#include "operators/image/resize.h"

#include "api/life_cycle.h"
#include "common/half.h"

using namespace weebill;

namespace {

constexpr Kind<ResizeBilinear> kNhwcF32{{"resize_bilinear2d_nhwc_f32"}};
constexpr Kind<ResizeBilinear> kNhwcF16{{"resize_bilinear2d_nhwc_f16"}};
constexpr Kind<ResizeBilinear> kNhwcS8{{"resize_bilinear2d_nhwc_s8"}};
constexpr Kind<ResizeBilinear> kNhwcU8{{"resize_bilinear2d_nhwc_u8"}};
constexpr Kind<ResizeBilinear> kNchwF32{{"resize_bilinear2d_nchw_f32"}};
constexpr Kind<ResizeBilinear> kNchwF16{{"resize_bilinear2d_nchw_f16"}};

constexpr bool kPlanar = true;

}  // namespace

xnn_status xnn_create_resize_bilinear2d_nhwc_f32(size_t output_height, size_t output_width, uint32_t flags,
                                                 xnn_operator_t* op_out) {
  return create(kNhwcF32, flags, op_out, ResizeType{&ResizeKernels::f32, sizeof(float)}, output_height, output_width,
                flags);
}

xnn_status xnn_reshape_resize_bilinear2d_nhwc_f32(xnn_operator_t op, size_t batch_size, size_t input_height,
                                                  size_t input_width, size_t channels, size_t input_pixel_stride,
                                                  size_t output_pixel_stride, size_t* workspace_size,
                                                  size_t* workspace_alignment, pthreadpool_t /*threadpool*/) {
  const ImageBatch batch = {batch_size, input_height, input_width, channels, input_pixel_stride, output_pixel_stride};
  return without_workspace(reshape(kNhwcF32, op, batch), workspace_size, workspace_alignment);
}

xnn_status xnn_setup_resize_bilinear2d_nhwc_f32(xnn_operator_t op, void* /*workspace*/, const float* input,
                                                float* output) {
  return setup(kNhwcF32, op, input, output);
}

xnn_status xnn_create_resize_bilinear2d_nhwc_f16(size_t output_height, size_t output_width, uint32_t flags,
                                                 xnn_operator_t* op_out) {
  return create(kNhwcF16, flags, op_out, ResizeType{&ResizeKernels::f16, sizeof(Half)}, output_height, output_width,
                flags);
}

xnn_status xnn_reshape_resize_bilinear2d_nhwc_f16(xnn_operator_t op, size_t batch_size, size_t input_height,
                                                  size_t input_width, size_t channels, size_t input_pixel_stride,
                                                  size_t output_pixel_stride, size_t* workspace_size,
                                                  size_t* workspace_alignment, pthreadpool_t /*threadpool*/) {
  const ImageBatch batch = {batch_size, input_height, input_width, channels, input_pixel_stride, output_pixel_stride};
  return without_workspace(reshape(kNhwcF16, op, batch), workspace_size, workspace_alignment);
}

xnn_status xnn_setup_resize_bilinear2d_nhwc_f16(xnn_operator_t op, void* /*workspace*/, const void* input,
                                                void* output) {
  return setup(kNhwcF16, op, input, output);
}

xnn_status xnn_create_resize_bilinear2d_nhwc_s8(size_t output_height, size_t output_width, uint32_t flags,
                                                xnn_operator_t* op_out) {
  return create(kNhwcS8, flags, op_out, ResizeType{&ResizeKernels::s8, sizeof(int8_t)}, output_height, output_width,
                flags);
}

xnn_status xnn_reshape_resize_bilinear2d_nhwc_s8(xnn_operator_t op, size_t batch_size, size_t input_height,
                                                 size_t input_width, size_t channels, size_t input_pixel_stride,
                                                 size_t output_pixel_stride, size_t* workspace_size,
                                                 size_t* workspace_alignment, pthreadpool_t /*threadpool*/) {
  const ImageBatch batch = {batch_size, input_height, input_width, channels, input_pixel_stride, output_pixel_stride};
  return without_workspace(reshape(kNhwcS8, op, batch), workspace_size, workspace_alignment);
}

xnn_status xnn_setup_resize_bilinear2d_nhwc_s8(xnn_operator_t op, void* /*workspace*/, const int8_t* input,
                                               int8_t* output) {
  return setup(kNhwcS8, op, input, output);
}

xnn_status xnn_create_resize_bilinear2d_nhwc_u8(size_t output_height, size_t output_width, uint32_t flags,
                                                xnn_operator_t* op_out) {
  return create(kNhwcU8, flags, op_out, ResizeType{&ResizeKernels::u8, sizeof(uint8_t)}, output_height, output_width,
                flags);
}

xnn_status xnn_reshape_resize_bilinear2d_nhwc_u8(xnn_operator_t op, size_t batch_size, size_t input_height,
                                                 size_t input_width, size_t channels, size_t input_pixel_stride,
                                                 size_t output_pixel_stride, size_t* workspace_size,
                                                 size_t* workspace_alignment, pthreadpool_t /*threadpool*/) {
  const ImageBatch batch = {batch_size, input_height, input_width, channels, input_pixel_stride, output_pixel_stride};
  return without_workspace(reshape(kNhwcU8, op, batch), workspace_size, workspace_alignment);
}

xnn_status xnn_setup_resize_bilinear2d_nhwc_u8(xnn_operator_t op, void* /*workspace*/, const uint8_t* input,
                                               uint8_t* output) {
  return setup(kNhwcU8, op, input, output);
}

xnn_status xnn_create_resize_bilinear2d_nchw_f32(size_t output_height, size_t output_width, uint32_t flags,
                                                 xnn_operator_t* op_out) {
  return create(kNchwF32, flags, op_out, ResizeType{&ResizeKernels::f32, sizeof(float), kPlanar}, output_height,
                output_width, flags);
}

xnn_status xnn_reshape_resize_bilinear2d_nchw_f32(xnn_operator_t op, size_t batch_size, size_t input_height,
                                                  size_t input_width, size_t channels, size_t input_pixel_stride,
                                                  size_t output_pixel_stride, pthreadpool_t /*threadpool*/) {
  const ImageBatch batch = {batch_size, input_height, input_width, channels, input_pixel_stride, output_pixel_stride};
  return reshape(kNchwF32, op, batch);
}

xnn_status xnn_setup_resize_bilinear2d_nchw_f32(xnn_operator_t op, const float* input, float* output) {
  return setup(kNchwF32, op, input, output);
}

xnn_status xnn_create_resize_bilinear2d_nchw_f16(size_t output_height, size_t output_width, uint32_t flags,
                                                 xnn_operator_t* op_out) {
  return create(kNchwF16, flags, op_out, ResizeType{&ResizeKernels::f16, sizeof(Half), kPlanar}, output_height,
                output_width, flags);
}

xnn_status xnn_reshape_resize_bilinear2d_nchw_f16(xnn_operator_t op, size_t batch_size, size_t input_height,
                                                  size_t input_width, size_t channels, size_t input_pixel_stride,
                                                  size_t output_pixel_stride, pthreadpool_t /*threadpool*/) {
  const ImageBatch batch = {batch_size, input_height, input_width, channels, input_pixel_stride, output_pixel_stride};
  return reshape(kNchwF16, op, batch);
}

xnn_status xnn_setup_resize_bilinear2d_nchw_f16(xnn_operator_t op, const void* input, void* output) {
  return setup(kNchwF16, op, input, output);
}
