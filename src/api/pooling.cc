#include "operators/image/pooling.h"

#include "api/life_cycle.h"
#include "common/half.h"

using namespace weebill;

namespace {

constexpr Kind<MaxPooling> kMaxF32{{"max_pooling2d_nhwc_f32"}};
constexpr Kind<MaxPooling> kMaxF16{{"max_pooling2d_nhwc_f16"}};
constexpr Kind<MaxPooling> kMaxS8{{"max_pooling2d_nhwc_s8"}};
constexpr Kind<MaxPooling> kMaxU8{{"max_pooling2d_nhwc_u8"}};
constexpr Kind<AveragePooling> kAverageF32{{"average_pooling2d_nhwc_f32"}};
constexpr Kind<AveragePooling> kAverageF16{{"average_pooling2d_nhwc_f16"}};
constexpr Kind<AveragePooling> kAverageQu8{{"average_pooling2d_nhwc_qu8"}};
constexpr Kind<ArgmaxPooling> kArgmaxF32{{"argmax_pooling2d_nhwc_f32"}};
constexpr Kind<Unpooling> kUnpoolingX32{{"unpooling2d_nhwc_x32"}};

}  // namespace

xnn_status xnn_create_max_pooling2d_nhwc_f32(uint32_t pad_top, uint32_t pad_right, uint32_t pad_bottom,
                                             uint32_t pad_left, uint32_t height, uint32_t width, uint32_t stride_height,
                                             uint32_t stride_width, uint32_t dilation_height, uint32_t dilation_width,
                                             float output_min, float output_max, uint32_t flags,
                                             xnn_operator_t* op_out) {
  return create(kMaxF32, flags, op_out, PoolingType{&PoolingKernels::max_f32, sizeof(float)},
                Window{pad_top, pad_right, pad_bottom, pad_left, height, width, stride_height, stride_width,
                       dilation_height, dilation_width},
                output_min, output_max, flags);
}

xnn_status xnn_reshape_max_pooling2d_nhwc_f32(xnn_operator_t op, size_t batch_size, size_t input_height,
                                              size_t input_width, size_t channels, size_t input_pixel_stride,
                                              size_t output_pixel_stride, size_t* output_height_out,
                                              size_t* output_width_out, pthreadpool_t /*threadpool*/) {
  const ImageBatch batch = {batch_size, input_height, input_width, channels, input_pixel_stride, output_pixel_stride};
  return reshape(kMaxF32, op, batch, output_height_out, output_width_out);
}

xnn_status xnn_setup_max_pooling2d_nhwc_f32(xnn_operator_t op, const float* input, float* output) {
  return setup(kMaxF32, op, input, output);
}

xnn_status xnn_create_max_pooling2d_nhwc_f16(uint32_t pad_top, uint32_t pad_right, uint32_t pad_bottom,
                                             uint32_t pad_left, uint32_t height, uint32_t width, uint32_t stride_height,
                                             uint32_t stride_width, uint32_t dilation_height, uint32_t dilation_width,
                                             float output_min, float output_max, uint32_t flags,
                                             xnn_operator_t* op_out) {
  return create(kMaxF16, flags, op_out, PoolingType{&PoolingKernels::max_f16, sizeof(Half)},
                Window{pad_top, pad_right, pad_bottom, pad_left, height, width, stride_height, stride_width,
                       dilation_height, dilation_width},
                output_min, output_max, flags);
}

xnn_status xnn_reshape_max_pooling2d_nhwc_f16(xnn_operator_t op, size_t batch_size, size_t input_height,
                                              size_t input_width, size_t channels, size_t input_pixel_stride,
                                              size_t output_pixel_stride, size_t* output_height_out,
                                              size_t* output_width_out, pthreadpool_t /*threadpool*/) {
  const ImageBatch batch = {batch_size, input_height, input_width, channels, input_pixel_stride, output_pixel_stride};
  return reshape(kMaxF16, op, batch, output_height_out, output_width_out);
}

xnn_status xnn_setup_max_pooling2d_nhwc_f16(xnn_operator_t op, const void* input, void* output) {
  return setup(kMaxF16, op, input, output);
}

xnn_status xnn_create_max_pooling2d_nhwc_s8(uint32_t pad_top, uint32_t pad_right, uint32_t pad_bottom,
                                            uint32_t pad_left, uint32_t height, uint32_t width, uint32_t stride_height,
                                            uint32_t stride_width, uint32_t dilation_height, uint32_t dilation_width,
                                            int8_t output_min, int8_t output_max, uint32_t flags,
                                            xnn_operator_t* op_out) {
  return create(kMaxS8, flags, op_out, PoolingType{&PoolingKernels::max_s8, sizeof(int8_t)},
                Window{pad_top, pad_right, pad_bottom, pad_left, height, width, stride_height, stride_width,
                       dilation_height, dilation_width},
                output_min, output_max, flags);
}

xnn_status xnn_reshape_max_pooling2d_nhwc_s8(xnn_operator_t op, size_t batch_size, size_t input_height,
                                             size_t input_width, size_t channels, size_t input_pixel_stride,
                                             size_t output_pixel_stride, size_t* output_height_out,
                                             size_t* output_width_out, pthreadpool_t /*threadpool*/) {
  const ImageBatch batch = {batch_size, input_height, input_width, channels, input_pixel_stride, output_pixel_stride};
  return reshape(kMaxS8, op, batch, output_height_out, output_width_out);
}

xnn_status xnn_setup_max_pooling2d_nhwc_s8(xnn_operator_t op, const int8_t* input, int8_t* output) {
  return setup(kMaxS8, op, input, output);
}

xnn_status xnn_create_max_pooling2d_nhwc_u8(uint32_t pad_top, uint32_t pad_right, uint32_t pad_bottom,
                                            uint32_t pad_left, uint32_t height, uint32_t width, uint32_t stride_height,
                                            uint32_t stride_width, uint32_t dilation_height, uint32_t dilation_width,
                                            uint8_t output_min, uint8_t output_max, uint32_t flags,
                                            xnn_operator_t* op_out) {
  return create(kMaxU8, flags, op_out, PoolingType{&PoolingKernels::max_u8, sizeof(uint8_t)},
                Window{pad_top, pad_right, pad_bottom, pad_left, height, width, stride_height, stride_width,
                       dilation_height, dilation_width},
                output_min, output_max, flags);
}

xnn_status xnn_reshape_max_pooling2d_nhwc_u8(xnn_operator_t op, size_t batch_size, size_t input_height,
                                             size_t input_width, size_t channels, size_t input_pixel_stride,
                                             size_t output_pixel_stride, size_t* output_height_out,
                                             size_t* output_width_out, pthreadpool_t /*threadpool*/) {
  const ImageBatch batch = {batch_size, input_height, input_width, channels, input_pixel_stride, output_pixel_stride};
  return reshape(kMaxU8, op, batch, output_height_out, output_width_out);
}

xnn_status xnn_setup_max_pooling2d_nhwc_u8(xnn_operator_t op, const uint8_t* input, uint8_t* output) {
  return setup(kMaxU8, op, input, output);
}

xnn_status xnn_create_average_pooling2d_nhwc_f32(uint32_t pad_top, uint32_t pad_right, uint32_t pad_bottom,
                                                 uint32_t pad_left, uint32_t height, uint32_t width,
                                                 uint32_t stride_height, uint32_t stride_width, float output_min,
                                                 float output_max, uint32_t flags, xnn_operator_t* op_out) {
  return create(kAverageF32, flags, op_out, PoolingType{&PoolingKernels::average_f32, sizeof(float)},
                Window{pad_top, pad_right, pad_bottom, pad_left, height, width, stride_height, stride_width},
                output_min, output_max, flags);
}

xnn_status xnn_reshape_average_pooling2d_nhwc_f32(xnn_operator_t op, size_t batch_size, size_t input_height,
                                                  size_t input_width, size_t channels, size_t input_pixel_stride,
                                                  size_t output_pixel_stride, size_t* workspace_size,
                                                  size_t* workspace_alignment, size_t* output_height_out,
                                                  size_t* output_width_out, pthreadpool_t /*threadpool*/) {
  const ImageBatch batch = {batch_size, input_height, input_width, channels, input_pixel_stride, output_pixel_stride};
  return without_workspace(reshape(kAverageF32, op, batch, output_height_out, output_width_out), workspace_size,
                           workspace_alignment);
}

xnn_status xnn_setup_average_pooling2d_nhwc_f32(xnn_operator_t op, void* /*workspace*/, const float* input,
                                                float* output) {
  return setup(kAverageF32, op, input, output);
}

xnn_status xnn_create_average_pooling2d_nhwc_f16(uint32_t pad_top, uint32_t pad_right, uint32_t pad_bottom,
                                                 uint32_t pad_left, uint32_t height, uint32_t width,
                                                 uint32_t stride_height, uint32_t stride_width, float output_min,
                                                 float output_max, uint32_t flags, xnn_operator_t* op_out) {
  return create(kAverageF16, flags, op_out, PoolingType{&PoolingKernels::average_f16, sizeof(Half)},
                Window{pad_top, pad_right, pad_bottom, pad_left, height, width, stride_height, stride_width},
                output_min, output_max, flags);
}

xnn_status xnn_reshape_average_pooling2d_nhwc_f16(xnn_operator_t op, size_t batch_size, size_t input_height,
                                                  size_t input_width, size_t channels, size_t input_pixel_stride,
                                                  size_t output_pixel_stride, size_t* workspace_size,
                                                  size_t* workspace_alignment, size_t* output_height_out,
                                                  size_t* output_width_out, pthreadpool_t /*threadpool*/) {
  const ImageBatch batch = {batch_size, input_height, input_width, channels, input_pixel_stride, output_pixel_stride};
  return without_workspace(reshape(kAverageF16, op, batch, output_height_out, output_width_out), workspace_size,
                           workspace_alignment);
}

xnn_status xnn_setup_average_pooling2d_nhwc_f16(xnn_operator_t op, void* /*workspace*/, const void* input,
                                                void* output) {
  return setup(kAverageF16, op, input, output);
}

xnn_status xnn_create_average_pooling2d_nhwc_qu8(uint32_t pad_top, uint32_t pad_right, uint32_t pad_bottom,
                                                 uint32_t pad_left, uint32_t height, uint32_t width,
                                                 uint32_t stride_height, uint32_t stride_width,
                                                 uint8_t input_zero_point, float input_scale, uint8_t output_zero_point,
                                                 float output_scale, uint8_t output_min, uint8_t output_max,
                                                 uint32_t flags, xnn_operator_t* op_out) {
  return create(kAverageQu8, flags, op_out,
                Window{pad_top, pad_right, pad_bottom, pad_left, height, width, stride_height, stride_width},
                input_zero_point, input_scale, output_zero_point, output_scale, output_min, output_max, flags);
}

xnn_status xnn_reshape_average_pooling2d_nhwc_qu8(xnn_operator_t op, size_t batch_size, size_t input_height,
                                                  size_t input_width, size_t channels, size_t input_pixel_stride,
                                                  size_t output_pixel_stride, size_t* workspace_size,
                                                  size_t* workspace_alignment, size_t* output_height_out,
                                                  size_t* output_width_out, pthreadpool_t /*threadpool*/) {
  const ImageBatch batch = {batch_size, input_height, input_width, channels, input_pixel_stride, output_pixel_stride};
  return without_workspace(reshape(kAverageQu8, op, batch, output_height_out, output_width_out), workspace_size,
                           workspace_alignment);
}

xnn_status xnn_setup_average_pooling2d_nhwc_qu8(xnn_operator_t op, void* /*workspace*/, const uint8_t* input,
                                                uint8_t* output) {
  return setup(kAverageQu8, op, input, output);
}

xnn_status xnn_create_argmax_pooling2d_nhwc_f32(uint32_t pad_top, uint32_t pad_right, uint32_t pad_bottom,
                                                uint32_t pad_left, uint32_t height, uint32_t width, uint32_t flags,
                                                xnn_operator_t* op_out) {
  return create(kArgmaxF32, flags, op_out, Window{pad_top, pad_right, pad_bottom, pad_left, height, width}, flags);
}

xnn_status xnn_reshape_argmax_pooling2d_nhwc_f32(xnn_operator_t op, size_t batch_size, size_t input_height,
                                                 size_t input_width, size_t channels, size_t input_pixel_stride,
                                                 size_t output_pixel_stride, size_t* workspace_size,
                                                 size_t* workspace_alignment, size_t* output_height_out,
                                                 size_t* output_width_out, pthreadpool_t /*threadpool*/) {
  const ImageBatch batch = {batch_size, input_height, input_width, channels, input_pixel_stride, output_pixel_stride};
  return without_workspace(reshape(kArgmaxF32, op, batch, output_height_out, output_width_out), workspace_size,
                           workspace_alignment);
}

xnn_status xnn_setup_argmax_pooling2d_nhwc_f32(xnn_operator_t op, void* /*workspace*/, const float* input,
                                               float* output, uint32_t* index) {
  return setup(kArgmaxF32, op, input, output, index);
}

xnn_status xnn_create_unpooling2d_nhwc_x32(uint32_t pad_top, uint32_t pad_right, uint32_t pad_bottom, uint32_t pad_left,
                                           uint32_t height, uint32_t width, size_t channels, size_t input_pixel_stride,
                                           size_t output_pixel_stride, uint32_t flags, xnn_operator_t* op_out) {
  return create(kUnpoolingX32, flags, op_out, Window{pad_top, pad_right, pad_bottom, pad_left, height, width}, channels,
                input_pixel_stride, output_pixel_stride);
}

xnn_status xnn_reshape_unpooling2d_nhwc_x32(xnn_operator_t op, size_t batch_size, size_t input_height,
                                            size_t input_width, size_t* output_height_out, size_t* output_width_out,
                                            pthreadpool_t /*threadpool*/) {
  return reshape(kUnpoolingX32, op, batch_size, input_height, input_width, output_height_out, output_width_out);
}

xnn_status xnn_setup_unpooling2d_nhwc_x32(xnn_operator_t op, const void* input, const uint32_t* index, void* output) {
  return setup(kUnpoolingX32, op, input, output, index);
}
