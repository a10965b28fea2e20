// FP16 convolution.
#include "api/convolution_parameters.h"
#include "api/life_cycle.h"
#include "operators/convolution/convolution.h"

using namespace weebill;

namespace {

constexpr Kind<Convolution> kF16{"convolution2d_nhwc_f16"};

}  // namespace

xnn_status xnn_create_convolution2d_nhwc_f16(WEEBILL_SHAPE_PARAMETERS, const void* kernel, const void* bias,
                                             float output_min, float output_max, WEEBILL_LAST_PARAMETERS) {
  return create(kF16, flags, op_out, WEEBILL_SHAPE,
                float_arguments(gemm_types::kF16, kernel, bias, output_min, output_max, flags, cache),
                &families::kF16Depthwise);
}

xnn_status xnn_reshape_convolution2d_nhwc_f16(xnn_operator_t op, size_t batch_size, size_t input_height,
                                              size_t input_width, size_t* workspace_size, size_t* workspace_alignment,
                                              size_t* output_height_out, size_t* output_width_out, pthreadpool_t) {
  return without_workspace(
      reshape(kF16, op, batch_size, input_height, input_width, output_height_out, output_width_out), workspace_size,
      workspace_alignment);
}

xnn_status xnn_setup_convolution2d_nhwc_f16(xnn_operator_t op, void*, const void* input, void* output) {
  return setup(kF16, op, input, output);
}
