#include "operators/convolution/planar_convolution.h"

#include "api/convolution_parameters.h"
#include "api/life_cycle.h"

using namespace weebill;

namespace {

constexpr Kind<PlanarConvolution> kF32{"convolution2d_nchw_f32"};
constexpr Kind<PlanarConvolution> kF16{"convolution2d_nchw_f16"};

}  // namespace

xnn_status xnn_create_convolution2d_nchw_f32(WEEBILL_SHAPE_PARAMETERS, const float* kernel, const float* bias,
                                             float output_min, float output_max, WEEBILL_LAST_PARAMETERS) {
  return create(kF32, flags, op_out, WEEBILL_SHAPE,
                float_arguments(gemm_types::kF32, kernel, bias, output_min, output_max, flags, cache),
                &families::kF32Depthwise);
}

xnn_status xnn_reshape_convolution2d_nchw_f32(xnn_operator_t op, size_t batch_size, size_t input_height,
                                              size_t input_width, size_t* output_height_out, size_t* output_width_out,
                                              pthreadpool_t) {
  return reshape(kF32, op, batch_size, input_height, input_width, output_height_out, output_width_out);
}

xnn_status xnn_setup_convolution2d_nchw_f32(xnn_operator_t op, const float* input, float* output) {
  return setup(kF32, op, input, output);
}

xnn_status xnn_create_convolution2d_nchw_f16(WEEBILL_SHAPE_PARAMETERS, const void* kernel, const void* bias,
                                             float output_min, float output_max, WEEBILL_LAST_PARAMETERS) {
  return create(kF16, flags, op_out, WEEBILL_SHAPE,
                float_arguments(gemm_types::kF16, kernel, bias, output_min, output_max, flags, cache),
                &families::kF16Depthwise);
}

xnn_status xnn_reshape_convolution2d_nchw_f16(xnn_operator_t op, size_t batch_size, size_t input_height,
                                              size_t input_width, size_t* output_height_out, size_t* output_width_out,
                                              pthreadpool_t) {
  return reshape(kF16, op, batch_size, input_height, input_width, output_height_out, output_width_out);
}

xnn_status xnn_setup_convolution2d_nchw_f16(xnn_operator_t op, const void* input, void* output) {
  return setup(kF16, op, input, output);
}
