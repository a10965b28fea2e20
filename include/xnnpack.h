// Weebill's operator API. It is source- and binary-compatible with XNNPACK of 2024-11-08.
// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <pthreadpool.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define XNN_EXTRA_BYTES 16
#define XNN_EXTRA_QUANTIZATION_PARAMS 10
#define XNN_MAX_TENSOR_DIMS 6
#define XNN_MIN_BLOCKSIZE 32
#define XNN_FLAG_DEPTHWISE_CONVOLUTION 0x00000001
#define XNN_FLAG_TRANSPOSE_WEIGHTS 0x00000001
#define XNN_FLAG_TRANSPOSE_B XNN_FLAG_TRANSPOSE_WEIGHTS
#define XNN_FLAG_TRANSPOSE_A 0x00000002
#define XNN_FLAG_INPUT_NHWC 0x00000002
#define XNN_FLAG_TENSORFLOW_SAME_PADDING 0x00000004
#define XNN_FLAG_TENSORFLOW_RESHAPE_2D 0x00000004
#define XNN_FLAG_TENSORFLOW_LEGACY_MODE 0x00000004
#define XNN_FLAG_FP32_STATIC_WEIGHTS 0x00000008
#define XNN_FLAG_ALIGN_CORNERS 0x00000008
#define XNN_FLAG_YIELD_WORKERS 0x00000010
#define XNN_FLAG_TRANSIENT_INDIRECTION_BUFFER 0x00000020
#define XNN_FLAG_KEEP_DIMS 0x00000040
#define XNN_DEPRECATED __attribute__((deprecated))

enum xnn_status {
  xnn_status_success = 0,
  xnn_status_uninitialized = 1,
  xnn_status_invalid_parameter = 2,
  xnn_status_invalid_state = 3,
  xnn_status_unsupported_parameter = 4,
  xnn_status_unsupported_hardware = 5,
  xnn_status_out_of_memory = 6,
  xnn_status_reallocation_required = 7,
  xnn_status_deprecated = 8,
};

enum xnn_datatype {
  xnn_datatype_invalid = 0,
  xnn_datatype_fp32 = 1,
  xnn_datatype_fp16 = 2,
  xnn_datatype_qint8 = 3,
  xnn_datatype_quint8 = 4,
  xnn_datatype_qint32 = 5,
  xnn_datatype_qcint8 = 6,
  xnn_datatype_qcint32 = 7,
  xnn_datatype_qcint4 = 8,
  xnn_datatype_qdint8 = 9,
  xnn_datatype_qpint8 = 10,
  xnn_datatype_int32 = 11,
  xnn_datatype_qbint4 = 12,
  xnn_datatype_pfp32 = 13,
  xnn_datatype_bf16 = 14,
};

struct xnn_quantization_params {
  int32_t zero_point;
  float scale;
};

struct xnn_allocator {
  void* context;
  void* (*allocate)(void* context, size_t size);
  void* (*reallocate)(void* context, void* pointer, size_t size);
  void (*deallocate)(void* context, void* pointer);
  void* (*aligned_allocate)(void* context, size_t alignment, size_t size);
  void (*aligned_deallocate)(void* context, void* pointer);
};

enum xnn_unary_operator {
  xnn_unary_invalid = -1,
  xnn_unary_convert,
  xnn_unary_clamp,
  xnn_unary_abs,
  xnn_unary_bankers_rounding,
  xnn_unary_ceiling,
  xnn_unary_elu,
  xnn_unary_exp,
  xnn_unary_floor,
  xnn_unary_gelu,
  xnn_unary_hardswish,
  xnn_unary_leaky_relu,
  xnn_unary_log,
  xnn_unary_negate,
  xnn_unary_sigmoid,
  xnn_unary_square,
  xnn_unary_square_root,
  xnn_unary_reciprocal_square_root,
  xnn_unary_tanh,
  xnn_unary_cube_root,
  xnn_unary_cosine,
  xnn_unary_sine,
  xnn_unary_count_leading_zeros,
  xnn_unary_bitwise_not,
  xnn_unary_popcount,
  xnn_unary_sign,
};

union xnn_unary_params {
  struct {
    float min;
    float max;
  } clamp;
  struct {
    float alpha;
  } elu;
  struct {
    float negative_slope;
  } leaky_relu;
};

enum xnn_binary_operator {
  xnn_binary_invalid = -1,
  xnn_binary_add,
  xnn_binary_subtract,
  xnn_binary_multiply,
  xnn_binary_divide,
  xnn_binary_maximum,
  xnn_binary_minimum,
  xnn_binary_copysign,
  xnn_binary_squared_difference,
  xnn_binary_prelu,
  xnn_binary_modulus,
  xnn_binary_atan2,
  xnn_binary_pow,
  xnn_binary_bitwise_and,
  xnn_binary_bitwise_or,
  xnn_binary_bitwise_xor,
  xnn_binary_shift_left,
  xnn_binary_shift_right_logical,
  xnn_binary_shift_right_arithmetic,
};

struct xnn_binary_params {
  double output_min;
  double output_max;
};

enum xnn_reduce_operator {
  xnn_reduce_invalid = -1,
  xnn_reduce_sum,
  xnn_reduce_mean,
};

enum xnn_attention_logits_cap_type { xnn_attention_logits_cap_type_none = 0, xnn_attention_logits_cap_type_tanh };

struct xnn_attention_logits_cap_tanh_params {
  float cap;
};

enum xnn_weights_cache_finalization_kind {
  xnn_weights_cache_finalization_kind_hard,
  xnn_weights_cache_finalization_kind_soft,
};

struct xnn_weights_cache_look_up_key {
  uint32_t seed;
  const void* kernel;
  const void* bias;
};

struct xnn_weights_cache_provider {
  void* context;
  size_t (*look_up)(void* context, const struct xnn_weights_cache_look_up_key* cache_key);
  void* (*reserve_space)(void* context, size_t n);
  size_t (*look_up_or_insert)(void* context, const struct xnn_weights_cache_look_up_key* cache_key, void* ptr,
                              size_t size);
  bool (*is_finalized)(void* context);
  void* (*offset_to_addr)(void* context, size_t offset);
  enum xnn_status (*delete_cache)(void* context);
};

typedef struct xnn_weights_cache_provider* xnn_weights_cache_t;
typedef struct xnn_code_cache* xnn_code_cache_t;
typedef struct xnn_operator* xnn_operator_t;
struct xnn_post_operation;

// General

enum xnn_status xnn_initialize(const struct xnn_allocator* allocator);
enum xnn_status xnn_deinitialize(void);
const void* xnn_experimental_get_build_identifier_data(void);
size_t xnn_experimental_get_build_identifier_size(void);
bool xnn_experimental_check_build_identifier(const void* data, size_t size);
enum xnn_status xnn_run_operator(xnn_operator_t op, pthreadpool_t threadpool);
enum xnn_status xnn_delete_operator(xnn_operator_t op);

// Weights cache

enum xnn_status xnn_create_weights_cache_with_size(size_t size, xnn_weights_cache_t* weights_cache_out);
enum xnn_status xnn_create_weights_cache(xnn_weights_cache_t* weights_cache_out);
enum xnn_status xnn_finalize_weights_cache(xnn_weights_cache_t weights_cache,
                                           enum xnn_weights_cache_finalization_kind finalization_kind);
bool xnn_weights_cache_is_finalized(xnn_weights_cache_t cache);
enum xnn_status xnn_delete_weights_cache(xnn_weights_cache_t weights_cache);

// Convolution

enum xnn_status xnn_create_convolution2d_nhwc_f16(
    uint32_t input_padding_top, uint32_t input_padding_right, uint32_t input_padding_bottom,
    uint32_t input_padding_left, uint32_t kernel_height, uint32_t kernel_width, uint32_t subsampling_height,
    uint32_t subsampling_width, uint32_t dilation_height, uint32_t dilation_width, uint32_t groups,
    size_t group_input_channels, size_t group_output_channels, size_t input_channel_stride,
    size_t output_channel_stride, const void* kernel, const void* bias, float output_min, float output_max,
    uint32_t flags, xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache, xnn_operator_t* convolution_op_out);
enum xnn_status xnn_reshape_convolution2d_nhwc_f16(xnn_operator_t convolution_op, size_t batch_size,
                                                   size_t input_height, size_t input_width, size_t* workspace_size,
                                                   size_t* workspace_alignment, size_t* output_height_out,
                                                   size_t* output_width_out, pthreadpool_t threadpool);
enum xnn_status xnn_setup_convolution2d_nhwc_f16(xnn_operator_t convolution_op, void* workspace, const void* input,
                                                 void* output);
enum xnn_status xnn_create_convolution2d_nhwc_f32(
    uint32_t input_padding_top, uint32_t input_padding_right, uint32_t input_padding_bottom,
    uint32_t input_padding_left, uint32_t kernel_height, uint32_t kernel_width, uint32_t subsampling_height,
    uint32_t subsampling_width, uint32_t dilation_height, uint32_t dilation_width, uint32_t groups,
    size_t group_input_channels, size_t group_output_channels, size_t input_channel_stride,
    size_t output_channel_stride, const float* kernel, const float* bias, float output_min, float output_max,
    uint32_t flags, xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache, xnn_operator_t* convolution_op_out);
enum xnn_status xnn_create_fused_convolution2d_nhwc_f32(
    uint32_t input_padding_top, uint32_t input_padding_right, uint32_t input_padding_bottom,
    uint32_t input_padding_left, uint32_t kernel_height, uint32_t kernel_width, uint32_t subsampling_height,
    uint32_t subsampling_width, uint32_t dilation_height, uint32_t dilation_width, uint32_t groups,
    size_t group_input_channels, size_t group_output_channels, size_t input_channel_stride,
    size_t output_channel_stride, const float* kernel, const float* bias, size_t num_post_operations,
    struct xnn_post_operation* post_operations, uint32_t flags, xnn_code_cache_t code_cache,
    xnn_weights_cache_t weights_cache, xnn_operator_t* convolution_op_out);
enum xnn_status xnn_reshape_convolution2d_nhwc_f32(xnn_operator_t convolution_op, size_t batch_size,
                                                   size_t input_height, size_t input_width, size_t* workspace_size,
                                                   size_t* workspace_alignment, size_t* output_height_out,
                                                   size_t* output_width_out, pthreadpool_t threadpool);
enum xnn_status xnn_setup_convolution2d_nhwc_f32(xnn_operator_t convolution_op, void* workspace, const float* input,
                                                 float* output);
enum xnn_status xnn_create_convolution2d_nhwc_qd8_f16_qc8w(
    uint32_t input_padding_top, uint32_t input_padding_right, uint32_t input_padding_bottom,
    uint32_t input_padding_left, uint32_t kernel_height, uint32_t kernel_width, uint32_t subsampling_height,
    uint32_t subsampling_width, uint32_t dilation_height, uint32_t dilation_width, uint32_t groups,
    size_t group_input_channels, size_t group_output_channels, size_t input_channel_stride,
    size_t output_channel_stride, const float* kernel_scale, const int8_t* kernel, const float* bias, float output_min,
    float output_max, uint32_t flags, xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache,
    xnn_operator_t* convolution_op_out);
enum xnn_status xnn_reshape_convolution2d_nhwc_qd8_f16_qc8w(xnn_operator_t convolution_op, size_t batch_size,
                                                            size_t input_height, size_t input_width,
                                                            size_t* workspace_size, size_t* workspace_alignment,
                                                            size_t* output_height_out, size_t* output_width_out,
                                                            pthreadpool_t threadpool);
enum xnn_status xnn_setup_convolution2d_nhwc_qd8_f16_qc8w(xnn_operator_t convolution_op, void* workspace,
                                                          const int8_t* input, void* output,
                                                          const struct xnn_quantization_params* quantization_params);
enum xnn_status xnn_create_convolution2d_nhwc_qd8_f32_qc8w(
    uint32_t input_padding_top, uint32_t input_padding_right, uint32_t input_padding_bottom,
    uint32_t input_padding_left, uint32_t kernel_height, uint32_t kernel_width, uint32_t subsampling_height,
    uint32_t subsampling_width, uint32_t dilation_height, uint32_t dilation_width, uint32_t groups,
    size_t group_input_channels, size_t group_output_channels, size_t input_channel_stride,
    size_t output_channel_stride, const float* kernel_scale, const int8_t* kernel, const float* bias, float output_min,
    float output_max, uint32_t flags, xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache,
    xnn_operator_t* convolution_op_out);
enum xnn_status xnn_reshape_convolution2d_nhwc_qd8_f32_qc8w(xnn_operator_t convolution_op, size_t batch_size,
                                                            size_t input_height, size_t input_width,
                                                            size_t* workspace_size, size_t* workspace_alignment,
                                                            size_t* output_height_out, size_t* output_width_out,
                                                            pthreadpool_t threadpool);
enum xnn_status xnn_setup_convolution2d_nhwc_qd8_f32_qc8w(xnn_operator_t convolution_op, void* workspace,
                                                          const int8_t* input, float* output,
                                                          const struct xnn_quantization_params* quantization_params);
enum xnn_status xnn_create_convolution2d_nhwc_qs8(
    uint32_t input_padding_top, uint32_t input_padding_right, uint32_t input_padding_bottom,
    uint32_t input_padding_left, uint32_t kernel_height, uint32_t kernel_width, uint32_t subsampling_height,
    uint32_t subsampling_width, uint32_t dilation_height, uint32_t dilation_width, uint32_t groups,
    size_t group_input_channels, size_t group_output_channels, size_t input_channel_stride,
    size_t output_channel_stride, int8_t input_zero_point, float input_scale, float kernel_scale, const int8_t* kernel,
    const int32_t* bias, int8_t output_zero_point, float output_scale, int8_t output_min, int8_t output_max,
    uint32_t flags, xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache, xnn_operator_t* convolution_op_out);
enum xnn_status xnn_reshape_convolution2d_nhwc_qs8(xnn_operator_t convolution_op, size_t batch_size,
                                                   size_t input_height, size_t input_width, size_t* workspace_size,
                                                   size_t* workspace_alignment, size_t* output_height_out,
                                                   size_t* output_width_out, pthreadpool_t threadpool);
enum xnn_status xnn_setup_convolution2d_nhwc_qs8(xnn_operator_t convolution_op, void* workspace, const int8_t* input,
                                                 int8_t* output);
enum xnn_status xnn_create_convolution2d_nhwc_qs8_qc8w(
    uint32_t input_padding_top, uint32_t input_padding_right, uint32_t input_padding_bottom,
    uint32_t input_padding_left, uint32_t kernel_height, uint32_t kernel_width, uint32_t subsampling_height,
    uint32_t subsampling_width, uint32_t dilation_height, uint32_t dilation_width, uint32_t groups,
    size_t group_input_channels, size_t group_output_channels, size_t input_channel_stride,
    size_t output_channel_stride, int8_t input_zero_point, float input_scale, const float* kernel_scale,
    const int8_t* kernel, const int32_t* bias, int8_t output_zero_point, float output_scale, int8_t output_min,
    int8_t output_max, uint32_t flags, xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache,
    xnn_operator_t* convolution_op_out);
enum xnn_status xnn_reshape_convolution2d_nhwc_qs8_qc8w(xnn_operator_t convolution_op, size_t batch_size,
                                                        size_t input_height, size_t input_width, size_t* workspace_size,
                                                        size_t* workspace_alignment, size_t* output_height_out,
                                                        size_t* output_width_out, pthreadpool_t threadpool);
enum xnn_status xnn_setup_convolution2d_nhwc_qs8_qc8w(xnn_operator_t convolution_op, void* workspace,
                                                      const int8_t* input, int8_t* output);
enum xnn_status xnn_create_convolution2d_nhwc_qu8(
    uint32_t input_padding_top, uint32_t input_padding_right, uint32_t input_padding_bottom,
    uint32_t input_padding_left, uint32_t kernel_height, uint32_t kernel_width, uint32_t subsampling_height,
    uint32_t subsampling_width, uint32_t dilation_height, uint32_t dilation_width, uint32_t groups,
    size_t group_input_channels, size_t group_output_channels, size_t input_channel_stride,
    size_t output_channel_stride, uint8_t input_zero_point, float input_scale, uint8_t kernel_zero_point,
    float kernel_scale, const uint8_t* kernel, const int32_t* bias, uint8_t output_zero_point, float output_scale,
    uint8_t output_min, uint8_t output_max, uint32_t flags, xnn_code_cache_t code_cache,
    xnn_weights_cache_t weights_cache, xnn_operator_t* convolution_op_out);
enum xnn_status xnn_reshape_convolution2d_nhwc_qu8(xnn_operator_t convolution_op, size_t batch_size,
                                                   size_t input_height, size_t input_width, size_t* workspace_size,
                                                   size_t* workspace_alignment, size_t* output_height_out,
                                                   size_t* output_width_out, pthreadpool_t threadpool);
enum xnn_status xnn_setup_convolution2d_nhwc_qu8(xnn_operator_t convolution_op, void* workspace, const uint8_t* input,
                                                 uint8_t* output);

// Deconvolution

enum xnn_status xnn_create_deconvolution2d_nhwc_f16(
    uint32_t output_padding_top, uint32_t output_padding_right, uint32_t output_padding_bottom,
    uint32_t output_padding_left, uint32_t kernel_height, uint32_t kernel_width, uint32_t stride_height,
    uint32_t stride_width, uint32_t dilation_height, uint32_t dilation_width, uint32_t groups,
    size_t group_input_channels, size_t group_output_channels, size_t input_pixel_stride, size_t output_pixel_stride,
    const void* kernel, const void* bias, float output_min, float output_max, uint32_t flags,
    xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache, xnn_operator_t* deconvolution_op_out);
enum xnn_status xnn_reshape_deconvolution2d_nhwc_f16(xnn_operator_t deconvolution_op, size_t batch_size,
                                                     size_t input_height, size_t input_width,
                                                     uint32_t adjustment_height, uint32_t adjustment_width,
                                                     size_t* output_height_out, size_t* output_width_out,
                                                     pthreadpool_t threadpool);
enum xnn_status xnn_setup_deconvolution2d_nhwc_f16(xnn_operator_t deconvolution_op, const void* input, void* output);
enum xnn_status xnn_create_deconvolution2d_nhwc_f32(
    uint32_t output_padding_top, uint32_t output_padding_right, uint32_t output_padding_bottom,
    uint32_t output_padding_left, uint32_t kernel_height, uint32_t kernel_width, uint32_t stride_height,
    uint32_t stride_width, uint32_t dilation_height, uint32_t dilation_width, uint32_t groups,
    size_t group_input_channels, size_t group_output_channels, size_t input_pixel_stride, size_t output_pixel_stride,
    const float* kernel, const float* bias, float output_min, float output_max, uint32_t flags,
    xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache, xnn_operator_t* deconvolution_op_out);
enum xnn_status xnn_reshape_deconvolution2d_nhwc_f32(xnn_operator_t deconvolution_op, size_t batch_size,
                                                     size_t input_height, size_t input_width,
                                                     uint32_t adjustment_height, uint32_t adjustment_width,
                                                     size_t* output_height_out, size_t* output_width_out,
                                                     pthreadpool_t threadpool);
enum xnn_status xnn_setup_deconvolution2d_nhwc_f32(xnn_operator_t deconvolution_op, const float* input, float* output);
enum xnn_status xnn_create_deconvolution2d_nhwc_qd8_f32_qc8w(
    uint32_t output_padding_top, uint32_t output_padding_right, uint32_t output_padding_bottom,
    uint32_t output_padding_left, uint32_t kernel_height, uint32_t kernel_width, uint32_t stride_height,
    uint32_t stride_width, uint32_t dilation_height, uint32_t dilation_width, uint32_t groups,
    size_t group_input_channels, size_t group_output_channels, size_t input_pixel_stride, size_t output_pixel_stride,
    const float* kernel_scale, const int8_t* kernel, const float* bias, float output_min, float output_max,
    uint32_t flags, xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache,
    xnn_operator_t* deconvolution_op_out);
enum xnn_status xnn_reshape_deconvolution2d_nhwc_qd8_f32_qc8w(xnn_operator_t deconvolution_op, size_t batch_size,
                                                              size_t input_height, size_t input_width,
                                                              uint32_t adjustment_height, uint32_t adjustment_width,
                                                              size_t* output_height_out, size_t* output_width_out,
                                                              pthreadpool_t threadpool);
enum xnn_status xnn_setup_deconvolution2d_nhwc_qd8_f32_qc8w(xnn_operator_t deconvolution_op, const int8_t* input,
                                                            float* output,
                                                            const struct xnn_quantization_params* quantization_params);
enum xnn_status xnn_create_deconvolution2d_nhwc_qs8(
    uint32_t output_padding_top, uint32_t output_padding_right, uint32_t output_padding_bottom,
    uint32_t output_padding_left, uint32_t kernel_height, uint32_t kernel_width, uint32_t stride_height,
    uint32_t stride_width, uint32_t dilation_height, uint32_t dilation_width, uint32_t groups,
    size_t group_input_channels, size_t group_output_channels, size_t input_pixel_stride, size_t output_pixel_stride,
    int8_t input_zero_point, float input_scale, float kernel_scale, const int8_t* kernel, const int32_t* bias,
    int8_t output_zero_point, float output_scale, int8_t output_min, int8_t output_max, uint32_t flags,
    xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache, xnn_operator_t* deconvolution_op_out);
enum xnn_status xnn_reshape_deconvolution2d_nhwc_qs8(xnn_operator_t deconvolution_op, size_t batch_size,
                                                     size_t input_height, size_t input_width,
                                                     uint32_t adjustment_height, uint32_t adjustment_width,
                                                     size_t* output_height_out, size_t* output_width_out,
                                                     pthreadpool_t threadpool);
enum xnn_status xnn_setup_deconvolution2d_nhwc_qs8(xnn_operator_t deconvolution_op, const int8_t* input,
                                                   int8_t* output);
enum xnn_status xnn_create_deconvolution2d_nhwc_qs8_qc8w(
    uint32_t output_padding_top, uint32_t output_padding_right, uint32_t output_padding_bottom,
    uint32_t output_padding_left, uint32_t kernel_height, uint32_t kernel_width, uint32_t stride_height,
    uint32_t stride_width, uint32_t dilation_height, uint32_t dilation_width, uint32_t groups,
    size_t group_input_channels, size_t group_output_channels, size_t input_pixel_stride, size_t output_pixel_stride,
    int8_t input_zero_point, float input_scale, const float* kernel_scale, const int8_t* kernel, const int32_t* bias,
    int8_t output_zero_point, float output_scale, int8_t output_min, int8_t output_max, uint32_t flags,
    xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache, xnn_operator_t* deconvolution_op_out);
enum xnn_status xnn_reshape_deconvolution2d_nhwc_qs8_qc8w(xnn_operator_t deconvolution_op, size_t batch_size,
                                                          size_t input_height, size_t input_width,
                                                          uint32_t adjustment_height, uint32_t adjustment_width,
                                                          size_t* output_height_out, size_t* output_width_out,
                                                          pthreadpool_t threadpool);
enum xnn_status xnn_setup_deconvolution2d_nhwc_qs8_qc8w(xnn_operator_t deconvolution_op, const int8_t* input,
                                                        int8_t* output);
enum xnn_status xnn_create_deconvolution2d_nhwc_qu8(
    uint32_t output_padding_top, uint32_t output_padding_right, uint32_t output_padding_bottom,
    uint32_t output_padding_left, uint32_t kernel_height, uint32_t kernel_width, uint32_t stride_height,
    uint32_t stride_width, uint32_t dilation_height, uint32_t dilation_width, uint32_t groups,
    size_t group_input_channels, size_t group_output_channels, size_t input_pixel_stride, size_t output_pixel_stride,
    uint8_t input_zero_point, float input_scale, uint8_t kernel_zero_point, float kernel_scale, const uint8_t* kernel,
    const int32_t* bias, uint8_t output_zero_point, float output_scale, uint8_t output_min, uint8_t output_max,
    uint32_t flags, xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache,
    xnn_operator_t* deconvolution_op_out);
enum xnn_status xnn_reshape_deconvolution2d_nhwc_qu8(xnn_operator_t deconvolution_op, size_t batch_size,
                                                     size_t input_height, size_t input_width,
                                                     uint32_t adjustment_height, uint32_t adjustment_width,
                                                     size_t* output_height_out, size_t* output_width_out,
                                                     pthreadpool_t threadpool);
enum xnn_status xnn_setup_deconvolution2d_nhwc_qu8(xnn_operator_t deconvolution_op, const uint8_t* input,
                                                   uint8_t* output);

// Dynamic fully connected

enum xnn_status xnn_create_dynamic_fully_connected_nc_f16(float output_min, float output_max, uint32_t flags,
                                                          xnn_operator_t* dynamic_fully_connected_op_out);
enum xnn_status xnn_reshape_dynamic_fully_connected_nc_f16(xnn_operator_t dynamic_fully_connected_op, size_t batch_size,
                                                           size_t input_channels, size_t output_channels,
                                                           size_t input_stride, size_t output_stride,
                                                           size_t* workspace_size, size_t* workspace_alignment,
                                                           pthreadpool_t threadpool);
enum xnn_status xnn_setup_dynamic_fully_connected_nc_f16(xnn_operator_t dynamic_fully_connected_op, void* workspace,
                                                         const void* input, const void* kernel, const void* bias,
                                                         void* output);
enum xnn_status xnn_create_dynamic_fully_connected_nc_f32(float output_min, float output_max, uint32_t flags,
                                                          xnn_operator_t* dynamic_fully_connected_op_out);
enum xnn_status xnn_reshape_dynamic_fully_connected_nc_f32(xnn_operator_t dynamic_fully_connected_op, size_t batch_size,
                                                           size_t input_channels, size_t output_channels,
                                                           size_t input_stride, size_t output_stride,
                                                           size_t* workspace_size, size_t* workspace_alignment,
                                                           pthreadpool_t threadpool);
enum xnn_status xnn_setup_dynamic_fully_connected_nc_f32(xnn_operator_t dynamic_fully_connected_op, void* workspace,
                                                         const float* input, const float* kernel, const float* bias,
                                                         float* output);

// Fully connected

enum xnn_status xnn_create_fully_connected_nc_f16(size_t input_channels, size_t output_channels, size_t input_stride,
                                                  size_t output_stride, const void* kernel, const void* bias,
                                                  float output_min, float output_max, uint32_t flags,
                                                  xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache,
                                                  xnn_operator_t* fully_connected_op_out);
enum xnn_status xnn_reshape_fully_connected_nc_f16(xnn_operator_t fully_connected_op, size_t batch_size,
                                                   pthreadpool_t threadpool);
enum xnn_status xnn_setup_fully_connected_nc_f16(xnn_operator_t fully_connected_op, const void* input, void* output);
enum xnn_status xnn_create_fully_connected_nc_f32_f16(size_t input_channels, size_t output_channels,
                                                      size_t input_stride, size_t output_stride, const void* kernel,
                                                      const void* bias, float output_min, float output_max,
                                                      uint32_t flags, xnn_code_cache_t code_cache,
                                                      xnn_weights_cache_t weights_cache,
                                                      xnn_operator_t* fully_connected_op_out);
enum xnn_status xnn_reshape_fully_connected_nc_f32_f16(xnn_operator_t fully_connected_op, size_t batch_size,
                                                       pthreadpool_t threadpool);
enum xnn_status xnn_setup_fully_connected_nc_f32_f16(xnn_operator_t fully_connected_op, const float* input,
                                                     float* output);
enum xnn_status xnn_create_fully_connected_nc_f32(size_t input_channels, size_t output_channels, size_t input_stride,
                                                  size_t output_stride, const float* kernel, const float* bias,
                                                  float output_min, float output_max, uint32_t flags,
                                                  xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache,
                                                  xnn_operator_t* fully_connected_op_out);
enum xnn_status xnn_reshape_fully_connected_nc_f32(xnn_operator_t fully_connected_op, size_t batch_size,
                                                   pthreadpool_t threadpool);
enum xnn_status xnn_setup_fully_connected_nc_f32(xnn_operator_t fully_connected_op, const float* input, float* output);
enum xnn_status xnn_create_fully_connected_nc_f32_qc4w(size_t input_channels, size_t output_channels,
                                                       size_t input_stride, size_t output_stride,
                                                       uint8_t kernel_zero_point, const float* kernel_scale,
                                                       const uint8_t* kernel, const float* bias, float output_min,
                                                       float output_max, uint32_t flags, xnn_code_cache_t code_cache,
                                                       xnn_weights_cache_t weights_cache,
                                                       xnn_operator_t* fully_connected_op_out);
enum xnn_status xnn_reshape_fully_connected_nc_f32_qc4w(xnn_operator_t fully_connected_op, size_t batch_size,
                                                        pthreadpool_t threadpool);
enum xnn_status xnn_setup_fully_connected_nc_f32_qc4w(xnn_operator_t fully_connected_op, const float* input,
                                                      float* output);
enum xnn_status xnn_create_fully_connected_nc_f32_qc8w(
    size_t input_channels, size_t output_channels, size_t input_stride, size_t output_stride, const float* kernel_scale,
    const int8_t* kernel, const float* bias, float output_min, float output_max, uint32_t flags,
    xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache, xnn_operator_t* fully_connected_op_out);
enum xnn_status xnn_reshape_fully_connected_nc_f32_qc8w(xnn_operator_t fully_connected_op, size_t batch_size,
                                                        pthreadpool_t threadpool);
enum xnn_status xnn_setup_fully_connected_nc_f32_qc8w(xnn_operator_t fully_connected_op, const float* input,
                                                      float* output);
enum xnn_status xnn_create_fully_connected_nc_qd8_f16_qc4w(
    size_t input_channels, size_t output_channels, size_t input_stride, size_t output_stride, uint8_t kernel_zero_point,
    const float* kernel_scale, const void* kernel, const float* bias, float output_min, float output_max,
    uint32_t flags, xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache,
    xnn_operator_t* fully_connected_op_out);
enum xnn_status xnn_reshape_fully_connected_nc_qd8_f16_qc4w(xnn_operator_t fully_connected_op, size_t batch_size,
                                                            pthreadpool_t threadpool);
enum xnn_status xnn_setup_fully_connected_nc_qd8_f16_qc4w(xnn_operator_t fully_connected_op, const int8_t* input,
                                                          void* output,
                                                          const struct xnn_quantization_params* quantization_params);
enum xnn_status xnn_create_fully_connected_nc_qd8_f16_qb4w(
    size_t input_channels, size_t output_channels, size_t input_stride, size_t output_stride, size_t block_size,
    uint8_t kernel_zero_point, const uint16_t* kernel_scale, const void* kernel, const float* bias, float output_min,
    float output_max, uint32_t flags, xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache,
    xnn_operator_t* fully_connected_op_out);
enum xnn_status xnn_reshape_fully_connected_nc_qd8_f16_qb4w(xnn_operator_t fully_connected_op, size_t batch_size,
                                                            pthreadpool_t threadpool);
enum xnn_status xnn_setup_fully_connected_nc_qd8_f16_qb4w(xnn_operator_t fully_connected_op, const int8_t* input,
                                                          void* output,
                                                          const struct xnn_quantization_params* quantization_params);
enum xnn_status xnn_create_fully_connected_nc_qd8_f32_qc4w(
    size_t input_channels, size_t output_channels, size_t input_stride, size_t output_stride, uint8_t kernel_zero_point,
    const float* kernel_scale, const void* kernel, const float* bias, float output_min, float output_max,
    uint32_t flags, xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache,
    xnn_operator_t* fully_connected_op_out);
enum xnn_status xnn_reshape_fully_connected_nc_qd8_f32_qc4w(xnn_operator_t fully_connected_op, size_t batch_size,
                                                            pthreadpool_t threadpool);
enum xnn_status xnn_setup_fully_connected_nc_qd8_f32_qc4w(xnn_operator_t fully_connected_op, const int8_t* input,
                                                          float* output,
                                                          const struct xnn_quantization_params* quantization_params);
enum xnn_status xnn_create_fully_connected_nc_qd8_f32_qb4w(
    size_t input_channels, size_t output_channels, size_t input_stride, size_t output_stride, size_t block_size,
    uint8_t kernel_zero_point, const uint16_t* kernel_scale, const void* kernel, const float* bias, float output_min,
    float output_max, uint32_t flags, xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache,
    xnn_operator_t* fully_connected_op_out);
enum xnn_status xnn_reshape_fully_connected_nc_qd8_f32_qb4w(xnn_operator_t fully_connected_op, size_t batch_size,
                                                            pthreadpool_t threadpool);
enum xnn_status xnn_setup_fully_connected_nc_qd8_f32_qb4w(xnn_operator_t fully_connected_op, const int8_t* input,
                                                          float* output,
                                                          const struct xnn_quantization_params* quantization_params);
enum xnn_status xnn_create_fully_connected_nc_qd8_f16_qc8w(
    size_t input_channels, size_t output_channels, size_t input_stride, size_t output_stride, const float* kernel_scale,
    const int8_t* kernel, const float* bias, float output_min, float output_max, uint32_t flags,
    xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache, xnn_operator_t* fully_connected_op_out);
enum xnn_status xnn_reshape_fully_connected_nc_qd8_f16_qc8w(xnn_operator_t fully_connected_op, size_t batch_size,
                                                            pthreadpool_t threadpool);
enum xnn_status xnn_setup_fully_connected_nc_qd8_f16_qc8w(xnn_operator_t fully_connected_op, const int8_t* input,
                                                          void* output,
                                                          const struct xnn_quantization_params* quantization_params);
enum xnn_status xnn_create_fully_connected_nc_qd8_f32_qc8w(
    size_t input_channels, size_t output_channels, size_t input_stride, size_t output_stride, const float* kernel_scale,
    const int8_t* kernel, const float* bias, float output_min, float output_max, uint32_t flags,
    xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache, xnn_operator_t* fully_connected_op_out);
enum xnn_status xnn_reshape_fully_connected_nc_qd8_f32_qc8w(xnn_operator_t fully_connected_op, size_t batch_size,
                                                            pthreadpool_t threadpool);
enum xnn_status xnn_setup_fully_connected_nc_qd8_f32_qc8w(xnn_operator_t fully_connected_op, const int8_t* input,
                                                          float* output,
                                                          const struct xnn_quantization_params* quantization_params);
enum xnn_status xnn_create_fully_connected_nc_qs8(size_t input_channels, size_t output_channels, size_t input_stride,
                                                  size_t output_stride, int8_t input_zero_point, float input_scale,
                                                  float kernel_scale, const int8_t* kernel, const int32_t* bias,
                                                  int8_t output_zero_point, float output_scale, int8_t output_min,
                                                  int8_t output_max, uint32_t flags, xnn_code_cache_t code_cache,
                                                  xnn_weights_cache_t weights_cache,
                                                  xnn_operator_t* fully_connected_op_out);
enum xnn_status xnn_reshape_fully_connected_nc_qs8(xnn_operator_t fully_connected_op, size_t batch_size,
                                                   pthreadpool_t threadpool);
enum xnn_status xnn_setup_fully_connected_nc_qs8(xnn_operator_t fully_connected_op, const int8_t* input,
                                                 int8_t* output);
enum xnn_status xnn_create_fully_connected_nc_qs8_qc8w(
    size_t input_channels, size_t output_channels, size_t input_stride, size_t output_stride, int8_t input_zero_point,
    float input_scale, const float* kernel_scale, const int8_t* kernel, const int32_t* bias, int8_t output_zero_point,
    float output_scale, int8_t output_min, int8_t output_max, uint32_t flags, xnn_code_cache_t code_cache,
    xnn_weights_cache_t weights_cache, xnn_operator_t* fully_connected_op_out);
enum xnn_status xnn_reshape_fully_connected_nc_qs8_qc8w(xnn_operator_t fully_connected_op, size_t batch_size,
                                                        pthreadpool_t threadpool);
enum xnn_status xnn_setup_fully_connected_nc_qs8_qc8w(xnn_operator_t fully_connected_op, const int8_t* input,
                                                      int8_t* output);
enum xnn_status xnn_create_fully_connected_nc_qu8(size_t input_channels, size_t output_channels, size_t input_stride,
                                                  size_t output_stride, uint8_t input_zero_point, float input_scale,
                                                  uint8_t kernel_zero_point, float kernel_scale, const uint8_t* kernel,
                                                  const int32_t* bias, uint8_t output_zero_point, float output_scale,
                                                  uint8_t output_min, uint8_t output_max, uint32_t flags,
                                                  xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache,
                                                  xnn_operator_t* fully_connected_op_out);
enum xnn_status xnn_reshape_fully_connected_nc_qu8(xnn_operator_t fully_connected_op, size_t batch_size,
                                                   pthreadpool_t threadpool);
enum xnn_status xnn_setup_fully_connected_nc_qu8(xnn_operator_t fully_connected_op, const uint8_t* input,
                                                 uint8_t* output);

// Batch matrix multiply

enum xnn_status xnn_create_batch_matrix_multiply_nc_f16(uint32_t flags, xnn_operator_t* batch_matrix_multiply_op);
enum xnn_status xnn_reshape_batch_matrix_multiply_nc_f16(xnn_operator_t batch_matrix_multiply_op, size_t num_batch_dims,
                                                         const size_t* batch_dims_a, const size_t* batch_dims_b,
                                                         size_t m, size_t k, size_t n, size_t* workspace_size,
                                                         size_t* workspace_alignment, pthreadpool_t threadpool);
enum xnn_status xnn_setup_batch_matrix_multiply_nc_f16(xnn_operator_t batch_matrix_multiply_op, void* workspace,
                                                       const void* input_a, const void* input_b, void* output);
enum xnn_status xnn_create_batch_matrix_multiply_nc_f32(uint32_t flags, xnn_operator_t* batch_matrix_multiply_op);
enum xnn_status xnn_create_batch_matrix_multiply_nc_f32_const_weights(size_t batch_size_b, size_t k, size_t n,
                                                                      const float* data_b, uint32_t flags,
                                                                      xnn_operator_t* batch_matrix_multiply_op);
enum xnn_status xnn_reshape_batch_matrix_multiply_nc_f32(xnn_operator_t batch_matrix_multiply_op, size_t num_batch_dims,
                                                         const size_t* batch_dims_a, const size_t* batch_dims_b,
                                                         size_t m, size_t k, size_t n, size_t* workspace_size,
                                                         size_t* workspace_alignment, pthreadpool_t threadpool);
enum xnn_status xnn_setup_batch_matrix_multiply_nc_f32(xnn_operator_t batch_matrix_multiply_op, void* workspace,
                                                       const float* input_a, const float* input_b, float* output);
enum xnn_status xnn_create_batch_matrix_multiply_nc_qd8_f32_qc8w(size_t batch_size_b, size_t k, size_t n,
                                                                 const int8_t* data_b, const float* scale_b,
                                                                 uint32_t flags,
                                                                 xnn_operator_t* batch_matrix_multiply_op);
enum xnn_status xnn_reshape_batch_matrix_multiply_nc_qd8_f32_qc8w(xnn_operator_t batch_matrix_multiply_op,
                                                                  size_t num_batch_dims, const size_t* batch_dims_a,
                                                                  const size_t* batch_dims_b, size_t m, size_t k,
                                                                  size_t n, pthreadpool_t threadpool);
enum xnn_status xnn_setup_batch_matrix_multiply_nc_qd8_f32_qc8w(
    xnn_operator_t batch_matrix_multiply_op, const int8_t* input_a,
    const struct xnn_quantization_params* quantization_params, float* output);

// Attention

enum xnn_status xnn_create_scaled_dot_product_attention_nhtc_f16(enum xnn_attention_logits_cap_type cap_type,
                                                                 const void* cap_params, uint32_t flags,
                                                                 xnn_operator_t* attention_op_out);
enum xnn_status xnn_reshape_scaled_dot_product_attention_nhtc_f16(xnn_operator_t attention_op, size_t batch_size,
                                                                  size_t query_heads, size_t query_tokens,
                                                                  size_t key_value_heads, size_t key_value_tokens,
                                                                  size_t query_key_channels, size_t value_channels,
                                                                  size_t* workspace_size, size_t* workspace_alignment,
                                                                  pthreadpool_t threadpool);
enum xnn_status xnn_setup_scaled_dot_product_attention_nhtc_f16(xnn_operator_t attention_op, void* workspace,
                                                                const void* query, const void* key, const void* value,
                                                                const void* scale, const void* mask, void* output);
enum xnn_status xnn_create_scaled_dot_product_attention_nhtc_f32(enum xnn_attention_logits_cap_type cap_type,
                                                                 const void* cap_params, uint32_t flags,
                                                                 xnn_operator_t* attention_op_out);
enum xnn_status xnn_reshape_scaled_dot_product_attention_nhtc_f32(xnn_operator_t attention_op, size_t batch_size,
                                                                  size_t query_heads, size_t query_tokens,
                                                                  size_t key_value_heads, size_t key_value_tokens,
                                                                  size_t query_key_channels, size_t value_channels,
                                                                  size_t* workspace_size, size_t* workspace_alignment,
                                                                  pthreadpool_t threadpool);
enum xnn_status xnn_setup_scaled_dot_product_attention_nhtc_f32(xnn_operator_t attention_op, void* workspace,
                                                                const float* query, const float* key,
                                                                const float* value, const float* scale,
                                                                const float* mask, float* output);

// Average pooling

enum xnn_status xnn_create_average_pooling2d_nhwc_f16(uint32_t input_padding_top, uint32_t input_padding_right,
                                                      uint32_t input_padding_bottom, uint32_t input_padding_left,
                                                      uint32_t pooling_height, uint32_t pooling_width,
                                                      uint32_t stride_height, uint32_t stride_width, float output_min,
                                                      float output_max, uint32_t flags,
                                                      xnn_operator_t* average_pooling_op_out);
enum xnn_status xnn_reshape_average_pooling2d_nhwc_f16(xnn_operator_t average_pooling_op, size_t batch_size,
                                                       size_t input_height, size_t input_width, size_t channels,
                                                       size_t input_pixel_stride, size_t output_pixel_stride,
                                                       size_t* workspace_size, size_t* workspace_alignment,
                                                       size_t* output_height_out, size_t* output_width_out,
                                                       pthreadpool_t threadpool);
enum xnn_status xnn_setup_average_pooling2d_nhwc_f16(xnn_operator_t average_pooling_op, void* workspace,
                                                     const void* input, void* output);
enum xnn_status xnn_create_average_pooling2d_nhwc_f32(uint32_t input_padding_top, uint32_t input_padding_right,
                                                      uint32_t input_padding_bottom, uint32_t input_padding_left,
                                                      uint32_t pooling_height, uint32_t pooling_width,
                                                      uint32_t stride_height, uint32_t stride_width, float output_min,
                                                      float output_max, uint32_t flags,
                                                      xnn_operator_t* average_pooling_op_out);
enum xnn_status xnn_reshape_average_pooling2d_nhwc_f32(xnn_operator_t average_pooling_op, size_t batch_size,
                                                       size_t input_height, size_t input_width, size_t channels,
                                                       size_t input_pixel_stride, size_t output_pixel_stride,
                                                       size_t* workspace_size, size_t* workspace_alignment,
                                                       size_t* output_height_out, size_t* output_width_out,
                                                       pthreadpool_t threadpool);
enum xnn_status xnn_setup_average_pooling2d_nhwc_f32(xnn_operator_t average_pooling_op, void* workspace,
                                                     const float* input, float* output);
enum xnn_status xnn_create_average_pooling2d_nhwc_qu8(
    uint32_t input_padding_top, uint32_t input_padding_right, uint32_t input_padding_bottom,
    uint32_t input_padding_left, uint32_t pooling_height, uint32_t pooling_width, uint32_t stride_height,
    uint32_t stride_width, uint8_t input_zero_point, float input_scale, uint8_t output_zero_point, float output_scale,
    uint8_t output_min, uint8_t output_max, uint32_t flags, xnn_operator_t* average_pooling_op_out);
enum xnn_status xnn_reshape_average_pooling2d_nhwc_qu8(xnn_operator_t average_pooling_op, size_t batch_size,
                                                       size_t input_height, size_t input_width, size_t channels,
                                                       size_t input_pixel_stride, size_t output_pixel_stride,
                                                       size_t* workspace_size, size_t* workspace_alignment,
                                                       size_t* output_height_out, size_t* output_width_out,
                                                       pthreadpool_t threadpool);
enum xnn_status xnn_setup_average_pooling2d_nhwc_qu8(xnn_operator_t average_pooling_op, void* workspace,
                                                     const uint8_t* input, uint8_t* output);

// Argmax pooling and unpooling

enum xnn_status xnn_create_argmax_pooling2d_nhwc_f32(uint32_t input_padding_top, uint32_t input_padding_right,
                                                     uint32_t input_padding_bottom, uint32_t input_padding_left,
                                                     uint32_t pooling_height, uint32_t pooling_width, uint32_t flags,
                                                     xnn_operator_t* argmax_pooling_op_out);
enum xnn_status xnn_reshape_argmax_pooling2d_nhwc_f32(xnn_operator_t argmax_pooling_op, size_t batch_size,
                                                      size_t input_height, size_t input_width, size_t channels,
                                                      size_t input_pixel_stride, size_t output_pixel_stride,
                                                      size_t* workspace_size, size_t* workspace_alignment,
                                                      size_t* output_height_out, size_t* output_width_out,
                                                      pthreadpool_t threadpool);
enum xnn_status xnn_setup_argmax_pooling2d_nhwc_f32(xnn_operator_t argmax_pooling_op, void* workspace,
                                                    const float* input, float* output, uint32_t* index);
enum xnn_status xnn_create_unpooling2d_nhwc_x32(uint32_t input_padding_top, uint32_t input_padding_right,
                                                uint32_t input_padding_bottom, uint32_t input_padding_left,
                                                uint32_t pooling_height, uint32_t pooling_width, size_t channels,
                                                size_t input_pixel_stride, size_t output_pixel_stride, uint32_t flags,
                                                xnn_operator_t* unpooling_op_out);
enum xnn_status xnn_reshape_unpooling2d_nhwc_x32(xnn_operator_t unpooling_op, size_t batch_size, size_t input_height,
                                                 size_t input_width, size_t* output_height_out,
                                                 size_t* output_width_out, pthreadpool_t threadpool);
enum xnn_status xnn_setup_unpooling2d_nhwc_x32(xnn_operator_t unpooling_op, const void* input, const uint32_t* index,
                                               void* output);

// Max pooling

enum xnn_status xnn_create_max_pooling2d_nhwc_f16(uint32_t input_padding_top, uint32_t input_padding_right,
                                                  uint32_t input_padding_bottom, uint32_t input_padding_left,
                                                  uint32_t pooling_height, uint32_t pooling_width,
                                                  uint32_t stride_height, uint32_t stride_width,
                                                  uint32_t dilation_height, uint32_t dilation_width, float output_min,
                                                  float output_max, uint32_t flags, xnn_operator_t* max_pooling_op_out);
enum xnn_status xnn_reshape_max_pooling2d_nhwc_f16(xnn_operator_t max_pooling_op, size_t batch_size,
                                                   size_t input_height, size_t input_width, size_t channels,
                                                   size_t input_pixel_stride, size_t output_pixel_stride,
                                                   size_t* output_height_out, size_t* output_width_out,
                                                   pthreadpool_t threadpool);
enum xnn_status xnn_setup_max_pooling2d_nhwc_f16(xnn_operator_t max_pooling_op, const void* input, void* output);
enum xnn_status xnn_create_max_pooling2d_nhwc_f32(uint32_t input_padding_top, uint32_t input_padding_right,
                                                  uint32_t input_padding_bottom, uint32_t input_padding_left,
                                                  uint32_t pooling_height, uint32_t pooling_width,
                                                  uint32_t stride_height, uint32_t stride_width,
                                                  uint32_t dilation_height, uint32_t dilation_width, float output_min,
                                                  float output_max, uint32_t flags, xnn_operator_t* max_pooling_op_out);
enum xnn_status xnn_reshape_max_pooling2d_nhwc_f32(xnn_operator_t max_pooling_op, size_t batch_size,
                                                   size_t input_height, size_t input_width, size_t channels,
                                                   size_t input_pixel_stride, size_t output_pixel_stride,
                                                   size_t* output_height_out, size_t* output_width_out,
                                                   pthreadpool_t threadpool);
enum xnn_status xnn_setup_max_pooling2d_nhwc_f32(xnn_operator_t max_pooling_op, const float* input, float* output);
enum xnn_status xnn_create_max_pooling2d_nhwc_s8(uint32_t input_padding_top, uint32_t input_padding_right,
                                                 uint32_t input_padding_bottom, uint32_t input_padding_left,
                                                 uint32_t pooling_height, uint32_t pooling_width,
                                                 uint32_t stride_height, uint32_t stride_width,
                                                 uint32_t dilation_height, uint32_t dilation_width, int8_t output_min,
                                                 int8_t output_max, uint32_t flags, xnn_operator_t* max_pooling_op_out);
enum xnn_status xnn_reshape_max_pooling2d_nhwc_s8(xnn_operator_t max_pooling_op, size_t batch_size, size_t input_height,
                                                  size_t input_width, size_t channels, size_t input_pixel_stride,
                                                  size_t output_pixel_stride, size_t* output_height_out,
                                                  size_t* output_width_out, pthreadpool_t threadpool);
enum xnn_status xnn_setup_max_pooling2d_nhwc_s8(xnn_operator_t max_pooling_op, const int8_t* input, int8_t* output);
enum xnn_status xnn_create_max_pooling2d_nhwc_u8(uint32_t input_padding_top, uint32_t input_padding_right,
                                                 uint32_t input_padding_bottom, uint32_t input_padding_left,
                                                 uint32_t pooling_height, uint32_t pooling_width,
                                                 uint32_t stride_height, uint32_t stride_width,
                                                 uint32_t dilation_height, uint32_t dilation_width, uint8_t output_min,
                                                 uint8_t output_max, uint32_t flags,
                                                 xnn_operator_t* max_pooling_op_out);
enum xnn_status xnn_reshape_max_pooling2d_nhwc_u8(xnn_operator_t max_pooling_op, size_t batch_size, size_t input_height,
                                                  size_t input_width, size_t channels, size_t input_pixel_stride,
                                                  size_t output_pixel_stride, size_t* output_height_out,
                                                  size_t* output_width_out, pthreadpool_t threadpool);
enum xnn_status xnn_setup_max_pooling2d_nhwc_u8(xnn_operator_t max_pooling_op, const uint8_t* input, uint8_t* output);

// Bilinear resize

enum xnn_status xnn_create_resize_bilinear2d_nhwc_f16(size_t output_height, size_t output_width, uint32_t flags,
                                                      xnn_operator_t* resize_op_out);
enum xnn_status xnn_reshape_resize_bilinear2d_nhwc_f16(xnn_operator_t resize_op, size_t batch_size, size_t input_height,
                                                       size_t input_width, size_t channels, size_t input_pixel_stride,
                                                       size_t output_pixel_stride, size_t* workspace_size,
                                                       size_t* workspace_alignment, pthreadpool_t threadpool);
enum xnn_status xnn_setup_resize_bilinear2d_nhwc_f16(xnn_operator_t resize_op, void* workspace, const void* input,
                                                     void* output);
enum xnn_status xnn_create_resize_bilinear2d_nhwc_f32(size_t output_height, size_t output_width, uint32_t flags,
                                                      xnn_operator_t* resize_op_out);
enum xnn_status xnn_reshape_resize_bilinear2d_nhwc_f32(xnn_operator_t resize_op, size_t batch_size, size_t input_height,
                                                       size_t input_width, size_t channels, size_t input_pixel_stride,
                                                       size_t output_pixel_stride, size_t* workspace_size,
                                                       size_t* workspace_alignment, pthreadpool_t threadpool);
enum xnn_status xnn_setup_resize_bilinear2d_nhwc_f32(xnn_operator_t resize_op, void* workspace, const float* input,
                                                     float* output);
enum xnn_status xnn_create_resize_bilinear2d_nhwc_s8(size_t output_height, size_t output_width, uint32_t flags,
                                                     xnn_operator_t* resize_op_out);
enum xnn_status xnn_reshape_resize_bilinear2d_nhwc_s8(xnn_operator_t resize_op, size_t batch_size, size_t input_height,
                                                      size_t input_width, size_t channels, size_t input_pixel_stride,
                                                      size_t output_pixel_stride, size_t* workspace_size,
                                                      size_t* workspace, pthreadpool_t threadpool);
enum xnn_status xnn_setup_resize_bilinear2d_nhwc_s8(xnn_operator_t resize_op, void* workspace, const int8_t* input,
                                                    int8_t* output);
enum xnn_status xnn_create_resize_bilinear2d_nhwc_u8(size_t output_height, size_t output_width, uint32_t flags,
                                                     xnn_operator_t* resize_op_out);
enum xnn_status xnn_reshape_resize_bilinear2d_nhwc_u8(xnn_operator_t resize_op, size_t batch_size, size_t input_height,
                                                      size_t input_width, size_t channels, size_t input_pixel_stride,
                                                      size_t output_pixel_stride, size_t* workspace_size,
                                                      size_t* workspace_alignment, pthreadpool_t threadpool);
enum xnn_status xnn_setup_resize_bilinear2d_nhwc_u8(xnn_operator_t resize_op, void* workspace, const uint8_t* input,
                                                    uint8_t* output);

// Reduce

enum xnn_status xnn_create_reduce_nd(enum xnn_reduce_operator reduce_operator_type, enum xnn_datatype datatype,
                                     const struct xnn_quantization_params* input_quantization,
                                     const struct xnn_quantization_params* output_quantization, uint32_t flags,
                                     xnn_operator_t* reduce_op_out);
enum xnn_status xnn_reshape_reduce_nd(xnn_operator_t reduce_op, size_t num_reduction_axes,
                                      const int64_t* reduction_axes, size_t num_input_dims, const size_t* input_shape,
                                      size_t* workspace_size, size_t* workspace_alignment, pthreadpool_t threadpool);
enum xnn_status xnn_setup_reduce_nd(xnn_operator_t reduce_op, void* workspace, const void* input, void* output);

// Softmax

enum xnn_status xnn_create_softmax_nc_f16(uint32_t flags, xnn_operator_t* softmax_op_out);
enum xnn_status xnn_reshape_softmax_nc_f16(xnn_operator_t softmax_op, size_t channels, size_t input_stride,
                                           size_t output_stride, size_t batch_size, pthreadpool_t threadpool);
enum xnn_status xnn_setup_softmax_nc_f16(xnn_operator_t softmax_op, const void* input, void* output);
enum xnn_status xnn_create_softmax_nc_f32(uint32_t flags, xnn_operator_t* softmax_op_out);
enum xnn_status xnn_reshape_softmax_nc_f32(xnn_operator_t softmax_op, size_t channels, size_t input_stride,
                                           size_t output_stride, size_t batch_size, pthreadpool_t threadpool);
enum xnn_status xnn_setup_softmax_nc_f32(xnn_operator_t softmax_op, const float* input, float* output);
enum xnn_status xnn_create_softmax_nc_qu8(float input_scale, uint8_t output_zero_point, float output_scale,
                                          uint32_t flags, xnn_operator_t* softmax_op_out);
enum xnn_status xnn_reshape_softmax_nc_qu8(xnn_operator_t softmax_op, size_t channels, size_t input_stride,
                                           size_t output_stride, size_t batch_size, pthreadpool_t threadpool);
enum xnn_status xnn_setup_softmax_nc_qu8(xnn_operator_t softmax_op, const uint8_t* input, uint8_t* output);

// RoPE

enum xnn_status xnn_create_rope_nthc_f16(uint32_t flags, xnn_operator_t* rope_op_out);
enum xnn_status xnn_reshape_rope_nthc_f16(xnn_operator_t rope_op, size_t batch_size, size_t tokens, size_t heads,
                                          size_t channels, pthreadpool_t threadpool);
enum xnn_status xnn_setup_rope_nthc_f16(xnn_operator_t rope_op, const void* input, const void* weights, void* output);
enum xnn_status xnn_create_rope_nthc_f32(uint32_t flags, xnn_operator_t* rope_op_out);
enum xnn_status xnn_reshape_rope_nthc_f32(xnn_operator_t rope_op, size_t batch_size, size_t tokens, size_t heads,
                                          size_t channels, pthreadpool_t threadpool);
enum xnn_status xnn_setup_rope_nthc_f32(xnn_operator_t rope_op, const float* input, const float* weights,
                                        float* output);

// Binary elementwise

enum xnn_status xnn_create_binary_elementwise_nd(enum xnn_binary_operator type, enum xnn_datatype datatype,
                                                 const struct xnn_quantization_params* input1_quantization,
                                                 const struct xnn_quantization_params* input2_quantization,
                                                 const struct xnn_quantization_params* output_quantization,
                                                 uint32_t flags, xnn_operator_t* binary_op_out);
enum xnn_status xnn_reshape_binary_elementwise_nd(xnn_operator_t binary_op, size_t num_input1_dims,
                                                  const size_t* input1_shape, size_t num_input2_dims,
                                                  const size_t* input2_shape, pthreadpool_t threadpool);
enum xnn_status xnn_setup_binary_elementwise_nd(xnn_operator_t binary_op, const void* input1, const void* input2,
                                                void* output);
enum xnn_status xnn_run_binary_elementwise_nd(enum xnn_binary_operator type, enum xnn_datatype datatype,
                                              const struct xnn_quantization_params* input1_quantization,
                                              const struct xnn_quantization_params* input2_quantization,
                                              const struct xnn_quantization_params* output_quantization, uint32_t flags,
                                              size_t num_input1_dims, const size_t* input1_shape,
                                              size_t num_input2_dims, const size_t* input2_shape, const void* input1,
                                              const void* input2, void* output, pthreadpool_t threadpool);

// Unary elementwise

enum xnn_status xnn_create_unary_elementwise_nc(enum xnn_unary_operator op_type, enum xnn_datatype input_datatype,
                                                enum xnn_datatype output_datatype, const union xnn_unary_params* params,
                                                const struct xnn_quantization_params* input_quantization,
                                                const struct xnn_quantization_params* output_quantization,
                                                uint32_t flags, xnn_operator_t* op_out);
enum xnn_status xnn_reshape_unary_elementwise_nc(xnn_operator_t op, size_t batch_size, size_t channels,
                                                 size_t input_stride, size_t output_stride, pthreadpool_t threadpool);
enum xnn_status xnn_setup_unary_elementwise_nc(xnn_operator_t op, const void* input, void* output);
enum xnn_status xnn_run_unary_elementwise_nc(enum xnn_unary_operator op_type, enum xnn_datatype input_datatype,
                                             enum xnn_datatype output_datatype, const union xnn_unary_params* params,
                                             const struct xnn_quantization_params* input_quantization,
                                             const struct xnn_quantization_params* output_quantization, uint32_t flags,
                                             size_t batch_size, size_t channels, size_t input_stride,
                                             size_t output_stride, pthreadpool_t threadpool, const void* input,
                                             void* output);

// Conversion

enum xnn_status xnn_create_convert_nc_f16_qd8(uint32_t flags, xnn_operator_t* convert_op_out);
enum xnn_status xnn_reshape_convert_nc_f16_qd8(xnn_operator_t convert_op, size_t batch_size, size_t channels,
                                               size_t input_stride, size_t output_stride, pthreadpool_t threadpool);
enum xnn_status xnn_setup_convert_nc_f16_qd8(xnn_operator_t convert_op, const void* input, int8_t* output,
                                             struct xnn_quantization_params* quantization_params);
enum xnn_status xnn_create_convert_nc_f32_qd8(uint32_t flags, xnn_operator_t* convert_op_out);
enum xnn_status xnn_reshape_convert_nc_f32_qd8(xnn_operator_t convert_op, size_t batch_size, size_t channels,
                                               size_t input_stride, size_t output_stride, pthreadpool_t threadpool);
enum xnn_status xnn_setup_convert_nc_f32_qd8(xnn_operator_t convert_op, const float* input, int8_t* output,
                                             struct xnn_quantization_params* quantization_params);
XNN_DEPRECATED enum xnn_status xnn_run_convert_nc_f32_f16(size_t channels, size_t input_stride, size_t output_stride,
                                                          size_t batch_size, const float* input, void* output,
                                                          uint32_t flags, pthreadpool_t threadpool);

// Copy

enum xnn_status xnn_create_copy_nc_x8(uint32_t flags, xnn_operator_t* copy_op_out);
enum xnn_status xnn_reshape_copy_nc_x8(xnn_operator_t copy_op, size_t batch_size, size_t channels, size_t input_stride,
                                       size_t output_stride, pthreadpool_t threadpool);
enum xnn_status xnn_setup_copy_nc_x8(xnn_operator_t copy_op, const void* input, void* output);
enum xnn_status xnn_create_copy_nc_x16(uint32_t flags, xnn_operator_t* copy_op_out);
enum xnn_status xnn_reshape_copy_nc_x16(xnn_operator_t copy_op, size_t batch_size, size_t channels, size_t input_stride,
                                        size_t output_stride, pthreadpool_t threadpool);
enum xnn_status xnn_setup_copy_nc_x16(xnn_operator_t copy_op, const void* input, void* output);
enum xnn_status xnn_create_copy_nc_x32(uint32_t flags, xnn_operator_t* copy_op_out);
enum xnn_status xnn_reshape_copy_nc_x32(xnn_operator_t copy_op, size_t batch_size, size_t channels, size_t input_stride,
                                        size_t output_stride, pthreadpool_t threadpool);
enum xnn_status xnn_setup_copy_nc_x32(xnn_operator_t copy_op, const void* input, void* output);
enum xnn_status xnn_run_copy_nc_x32(size_t channels, size_t input_stride, size_t output_stride, size_t batch_size,
                                    const uint32_t* input, uint32_t* output, uint32_t flags, pthreadpool_t threadpool);

// Pad

enum xnn_status xnn_create_constant_pad_nd_x8(const void* padding_value, uint32_t flags,
                                              xnn_operator_t* constant_pad_op_out);
enum xnn_status xnn_reshape_constant_pad_nd_x8(xnn_operator_t constant_pad_op, size_t num_dims,
                                               const size_t* input_shape, const size_t* pre_padding,
                                               const size_t* post_padding, pthreadpool_t threadpool);
enum xnn_status xnn_setup_constant_pad_nd_x8(xnn_operator_t constant_pad_op, const void* input, void* output);
enum xnn_status xnn_run_constant_pad_nd_x8(uint32_t flags, size_t num_dims, const size_t* input_shape,
                                           const size_t* pre_paddings, const size_t* post_paddings, const void* input,
                                           void* output, const void* padding_value, pthreadpool_t threadpool);
enum xnn_status xnn_create_constant_pad_nd_x16(const void* padding_value, uint32_t flags,
                                               xnn_operator_t* constant_pad_op_out);
enum xnn_status xnn_reshape_constant_pad_nd_x16(xnn_operator_t constant_pad_op, size_t num_dims,
                                                const size_t* input_shape, const size_t* pre_padding,
                                                const size_t* post_padding, pthreadpool_t threadpool);
enum xnn_status xnn_setup_constant_pad_nd_x16(xnn_operator_t constant_pad_op, const void* input, void* output);
enum xnn_status xnn_run_constant_pad_nd_x16(uint32_t flags, size_t num_dims, const size_t* input_shape,
                                            const size_t* pre_paddings, const size_t* post_paddings, const void* input,
                                            void* output, const void* padding_value, pthreadpool_t threadpool);
enum xnn_status xnn_create_constant_pad_nd_x32(const void* padding_value, uint32_t flags,
                                               xnn_operator_t* constant_pad_op_out);
enum xnn_status xnn_reshape_constant_pad_nd_x32(xnn_operator_t constant_pad_op, size_t num_dims,
                                                const size_t* input_shape, const size_t* pre_padding,
                                                const size_t* post_padding, pthreadpool_t threadpool);
enum xnn_status xnn_setup_constant_pad_nd_x32(xnn_operator_t constant_pad_op, const void* input, void* output);
enum xnn_status xnn_run_constant_pad_nd_x32(uint32_t flags, size_t num_dims, const size_t* input_shape,
                                            const size_t* pre_paddings, const size_t* post_paddings, const void* input,
                                            void* output, const void* padding_value, pthreadpool_t threadpool);

// Slice

enum xnn_status xnn_create_slice_nd_x16(uint32_t flags, xnn_operator_t* slice_op_out);
enum xnn_status xnn_reshape_slice_nd_x16(xnn_operator_t slice_op, size_t num_dims, const size_t* input_shape,
                                         const size_t* offsets, const size_t* sizes, pthreadpool_t threadpool);
enum xnn_status xnn_setup_slice_nd_x16(xnn_operator_t slice_op, const void* input, void* output);
enum xnn_status xnn_create_slice_nd_x32(uint32_t flags, xnn_operator_t* slice_op_out);
enum xnn_status xnn_reshape_slice_nd_x32(xnn_operator_t slice_op, size_t num_dims, const size_t* input_shape,
                                         const size_t* offsets, const size_t* sizes, pthreadpool_t threadpool);
enum xnn_status xnn_setup_slice_nd_x32(xnn_operator_t slice_op, const void* input, void* output);
enum xnn_status xnn_run_slice_nd_x32(size_t num_dims, const size_t* input_shape, const size_t* offsets,
                                     const size_t* sizes, const void* input, void* output, uint32_t flags,
                                     pthreadpool_t threadpool);
enum xnn_status xnn_create_slice_nd_x8(uint32_t flags, xnn_operator_t* slice_op_out);
enum xnn_status xnn_reshape_slice_nd_x8(xnn_operator_t slice_op, size_t num_dims, const size_t* input_shape,
                                        const size_t* offsets, const size_t* sizes, pthreadpool_t threadpool);
enum xnn_status xnn_setup_slice_nd_x8(xnn_operator_t slice_op, const void* input, void* output);

// Transpose

enum xnn_status xnn_create_transpose_nd_x8(uint32_t flags, xnn_operator_t* transpose_op_out);
enum xnn_status xnn_reshape_transpose_nd_x8(xnn_operator_t transpose_op, size_t num_dims, const size_t* input_shape,
                                            const size_t* output_perm, pthreadpool_t threadpool);
enum xnn_status xnn_setup_transpose_nd_x8(xnn_operator_t transpose_op, const void* input, void* output);
enum xnn_status xnn_run_transpose_nd_x8(const void* input, void* output, size_t num_dims, const size_t* input_shape,
                                        const size_t* output_perm, uint32_t flags, pthreadpool_t threadpool);
enum xnn_status xnn_create_transpose_nd_x16(uint32_t flags, xnn_operator_t* transpose_op_out);
enum xnn_status xnn_reshape_transpose_nd_x16(xnn_operator_t transpose_op, size_t num_dims, const size_t* input_shape,
                                             const size_t* output_perm, pthreadpool_t threadpool);
enum xnn_status xnn_setup_transpose_nd_x16(xnn_operator_t transpose_op, const void* input, void* output);
enum xnn_status xnn_run_transpose_nd_x16(const void* input, void* output, size_t num_dims, const size_t* input_shape,
                                         const size_t* output_perm, uint32_t flags, pthreadpool_t threadpool);
enum xnn_status xnn_create_transpose_nd_x32(uint32_t flags, xnn_operator_t* transpose_op_out);
enum xnn_status xnn_reshape_transpose_nd_x32(xnn_operator_t transpose_op, size_t num_dims, const size_t* input_shape,
                                             const size_t* output_perm, pthreadpool_t threadpool);
enum xnn_status xnn_setup_transpose_nd_x32(xnn_operator_t transpose_op, const void* input, void* output);
enum xnn_status xnn_run_transpose_nd_x32(const void* input, void* output, size_t num_dims, const size_t* input_shape,
                                         const size_t* output_perm, uint32_t flags, pthreadpool_t threadpool);
enum xnn_status xnn_create_transpose_nd_x64(uint32_t flags, xnn_operator_t* transpose_op_out);
enum xnn_status xnn_reshape_transpose_nd_x64(xnn_operator_t transpose_op, size_t num_dims, const size_t* input_shape,
                                             const size_t* output_perm, pthreadpool_t threadpool);
enum xnn_status xnn_setup_transpose_nd_x64(xnn_operator_t transpose_op, const void* input, void* output);
enum xnn_status xnn_run_transpose_nd_x64(const void* input, void* output, size_t num_dims, const size_t* input_shape,
                                         const size_t* output_perm, uint32_t flags, pthreadpool_t threadpool);

// Depth to space

enum xnn_status xnn_create_depth_to_space_nhwc_x8(uint32_t block_size, uint32_t flags,
                                                  xnn_operator_t* depth_to_space_op_out);
enum xnn_status xnn_reshape_depth_to_space_nhwc_x8(xnn_operator_t depth_to_space_op, size_t batch_size,
                                                   size_t input_height, size_t input_width, size_t input_channels,
                                                   size_t* output_height_out, size_t* output_width_out,
                                                   size_t* output_channels_out, pthreadpool_t threadpool);
enum xnn_status xnn_setup_depth_to_space_nhwc_x8(xnn_operator_t depth_to_space_op, const void* input, void* output);
enum xnn_status xnn_create_depth_to_space_nhwc_x16(uint32_t block_size, uint32_t flags,
                                                   xnn_operator_t* depth_to_space_op_out);
enum xnn_status xnn_reshape_depth_to_space_nhwc_x16(xnn_operator_t depth_to_space_op, size_t batch_size,
                                                    size_t input_height, size_t input_width, size_t input_channels,
                                                    size_t* output_height_out, size_t* output_width_out,
                                                    size_t* output_channels_out, pthreadpool_t threadpool);
enum xnn_status xnn_setup_depth_to_space_nhwc_x16(xnn_operator_t depth_to_space_op, const void* input, void* output);
enum xnn_status xnn_create_depth_to_space_nhwc_x32(uint32_t block_size, uint32_t flags,
                                                   xnn_operator_t* depth_to_space_op_out);
enum xnn_status xnn_reshape_depth_to_space_nhwc_x32(xnn_operator_t depth_to_space_op, size_t batch_size,
                                                    size_t input_height, size_t input_width, size_t input_channels,
                                                    size_t* output_height_out, size_t* output_width_out,
                                                    size_t* output_channels_out, pthreadpool_t threadpool);
enum xnn_status xnn_setup_depth_to_space_nhwc_x32(xnn_operator_t depth_to_space_op, const void* input, void* output);

// Space to depth

enum xnn_status xnn_create_space_to_depth_nhwc_x16(uint32_t block_size, uint32_t flags,
                                                   xnn_operator_t* space_to_depth_op_out);
enum xnn_status xnn_reshape_space_to_depth_nhwc_x16(xnn_operator_t space_to_depth_op, size_t batch_size,
                                                    size_t input_height, size_t input_width, size_t input_channels,
                                                    size_t* output_height_out, size_t* output_width_out,
                                                    size_t* output_channels_out, pthreadpool_t threadpool);
enum xnn_status xnn_setup_space_to_depth_nhwc_x16(xnn_operator_t space_to_depth_op, const void* input, void* output);
enum xnn_status xnn_create_space_to_depth_nhwc_x32(uint32_t block_size, uint32_t flags,
                                                   xnn_operator_t* space_to_depth_op_out);
enum xnn_status xnn_reshape_space_to_depth_nhwc_x32(xnn_operator_t space_to_depth_op, size_t batch_size,
                                                    size_t input_height, size_t input_width, size_t input_channels,
                                                    size_t* output_height_out, size_t* output_width_out,
                                                    size_t* output_channels_out, pthreadpool_t threadpool);
enum xnn_status xnn_setup_space_to_depth_nhwc_x32(xnn_operator_t space_to_depth_op, const void* input, void* output);
enum xnn_status xnn_create_space_to_depth_nhwc_x8(uint32_t block_size, uint32_t flags,
                                                  xnn_operator_t* space_to_depth_op_out);
enum xnn_status xnn_reshape_space_to_depth_nhwc_x8(xnn_operator_t space_to_depth_op, size_t batch_size,
                                                   size_t input_height, size_t input_width, size_t input_channels,
                                                   size_t* output_height_out, size_t* output_width_out,
                                                   size_t* output_channels_out, pthreadpool_t threadpool);
enum xnn_status xnn_setup_space_to_depth_nhwc_x8(xnn_operator_t space_to_depth_op, const void* input, void* output);

// Channel shuffle

enum xnn_status xnn_create_channel_shuffle_nc_x8(size_t groups, size_t group_channels, size_t input_stride,
                                                 size_t output_stride, uint32_t flags,
                                                 xnn_operator_t* channel_shuffle_op_out);
enum xnn_status xnn_reshape_channel_shuffle_nc_x8(xnn_operator_t channel_shuffle_op, size_t batch_size,
                                                  pthreadpool_t threadpool);
enum xnn_status xnn_setup_channel_shuffle_nc_x8(xnn_operator_t channel_shuffle_op, const void* input, void* output);
enum xnn_status xnn_create_channel_shuffle_nc_x32(size_t groups, size_t group_channels, size_t input_stride,
                                                  size_t output_stride, uint32_t flags,
                                                  xnn_operator_t* channel_shuffle_op_out);
enum xnn_status xnn_reshape_channel_shuffle_nc_x32(xnn_operator_t channel_shuffle_op, size_t batch_size,
                                                   pthreadpool_t threadpool);
enum xnn_status xnn_setup_channel_shuffle_nc_x32(xnn_operator_t channel_shuffle_op, const void* input, void* output);

// NCHW

enum xnn_status xnn_create_convolution2d_nchw_f16(
    uint32_t input_padding_top, uint32_t input_padding_right, uint32_t input_padding_bottom,
    uint32_t input_padding_left, uint32_t kernel_height, uint32_t kernel_width, uint32_t subsampling_height,
    uint32_t subsampling_width, uint32_t dilation_height, uint32_t dilation_width, uint32_t groups,
    size_t group_input_channels, size_t group_output_channels, size_t input_channel_stride,
    size_t output_channel_stride, const void* kernel, const void* bias, float output_min, float output_max,
    uint32_t flags, xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache, xnn_operator_t* convolution_op_out);
enum xnn_status xnn_reshape_convolution2d_nchw_f16(xnn_operator_t convolution_op, size_t batch_size,
                                                   size_t input_height, size_t input_width, size_t* output_height_out,
                                                   size_t* output_width_out, pthreadpool_t threadpool);
enum xnn_status xnn_setup_convolution2d_nchw_f16(xnn_operator_t convolution_op, const void* input, void* output);
enum xnn_status xnn_create_convolution2d_nchw_f32(
    uint32_t input_padding_top, uint32_t input_padding_right, uint32_t input_padding_bottom,
    uint32_t input_padding_left, uint32_t kernel_height, uint32_t kernel_width, uint32_t subsampling_height,
    uint32_t subsampling_width, uint32_t dilation_height, uint32_t dilation_width, uint32_t groups,
    size_t group_input_channels, size_t group_output_channels, size_t input_channel_stride,
    size_t output_channel_stride, const float* kernel, const float* bias, float output_min, float output_max,
    uint32_t flags, xnn_code_cache_t code_cache, xnn_weights_cache_t weights_cache, xnn_operator_t* convolution_op_out);
enum xnn_status xnn_reshape_convolution2d_nchw_f32(xnn_operator_t convolution_op, size_t batch_size,
                                                   size_t input_height, size_t input_width, size_t* output_height_out,
                                                   size_t* output_width_out, pthreadpool_t threadpool);
enum xnn_status xnn_setup_convolution2d_nchw_f32(xnn_operator_t convolution_op, const float* input, float* output);
enum xnn_status xnn_create_depth_to_space_nchw2nhwc_x16(uint32_t block_size, uint32_t flags,
                                                        xnn_operator_t* depth_to_space_op_out);
enum xnn_status xnn_reshape_depth_to_space_nchw2nhwc_x16(xnn_operator_t depth_to_space_op, size_t batch_size,
                                                         size_t input_height, size_t input_width, size_t input_channels,
                                                         size_t* output_height_out, size_t* output_width_out,
                                                         size_t* output_channels_out, pthreadpool_t threadpool);
enum xnn_status xnn_setup_depth_to_space_nchw2nhwc_x16(xnn_operator_t depth_to_space_op, const void* input,
                                                       void* output);
enum xnn_status xnn_create_depth_to_space_nchw2nhwc_x32(uint32_t block_size, uint32_t flags,
                                                        xnn_operator_t* depth_to_space_op_out);
enum xnn_status xnn_reshape_depth_to_space_nchw2nhwc_x32(xnn_operator_t depth_to_space_op, size_t batch_size,
                                                         size_t input_height, size_t input_width, size_t input_channels,
                                                         size_t* output_height_out, size_t* output_width_out,
                                                         size_t* output_channels_out, pthreadpool_t threadpool);
enum xnn_status xnn_setup_depth_to_space_nchw2nhwc_x32(xnn_operator_t depth_to_space_op, const void* input,
                                                       void* output);
enum xnn_status xnn_create_resize_bilinear2d_nchw_f32(size_t output_height, size_t output_width, uint32_t flags,
                                                      xnn_operator_t* resize_op_out);
enum xnn_status xnn_reshape_resize_bilinear2d_nchw_f32(xnn_operator_t resize_op, size_t batch_size, size_t input_height,
                                                       size_t input_width, size_t channels, size_t input_pixel_stride,
                                                       size_t output_pixel_stride, pthreadpool_t threadpool);
enum xnn_status xnn_setup_resize_bilinear2d_nchw_f32(xnn_operator_t resize_op, const float* input, float* output);
enum xnn_status xnn_create_resize_bilinear2d_nchw_f16(size_t output_height, size_t output_width, uint32_t flags,
                                                      xnn_operator_t* resize_op_out);
enum xnn_status xnn_reshape_resize_bilinear2d_nchw_f16(xnn_operator_t resize_op, size_t batch_size, size_t input_height,
                                                       size_t input_width, size_t channels, size_t input_pixel_stride,
                                                       size_t output_pixel_stride, pthreadpool_t threadpool);
enum xnn_status xnn_setup_resize_bilinear2d_nchw_f16(xnn_operator_t resize_op, const void* input, void* output);

#pragma GCC visibility pop
#ifdef __cplusplus
}  // extern "C"
#endif
