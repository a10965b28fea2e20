// Weebill's operator and graph API. It is source- and binary-compatible with XNNPACK of 2024-11-08.
// SPDX-License-Identifier: BSD-3-Clause
//
// After xnn_initialize, an operator goes through four steps, and xnn_delete_operator ends it:
//
//   create    takes attributes and weights, and copies them: the caller may free them at once. A NULL bias is zero.
//   reshape   takes the input's shape. It needs a new setup afterwards, even for the same shape.
//   setup     takes the tensors' addresses.
//   run       computes the output, as often as you like. It allocates nothing.
//
// A one-shot xnn_run_*_nc or xnn_run_*_nd function does all four. Different operators may be used on different threads
// at once.
//
// A function's name ends with its tensors' layout, outermost axis first (n batch, h height or heads, w width, c
// channels, t tokens; nd is any dense shape), and then their type:
//
//   f32, f16             FP32 and IEEE FP16. FP16 is summed in FP32.
//   qs8, qu8             Signed and unsigned 8-bit integers with one xnn_quantization_params for the tensor.
//   qd8                  Signed 8-bit input, quantized at run time. The output's type follows.
//   qc8w, qc4w           8-bit and 4-bit weights with a scale for each output channel.
//   qb4w                 4-bit weights with a scale for each block of input channels.
//   s8, u8, x8 to x64    Integers that need no scale, and elements of any type of that many bits.
//
// These rules hold for every operator:
//
// - Strides count elements. They may exceed the number of channels, and the gaps are never written.
// - A batch of 0 runs and does nothing. output_min may equal output_max.
// - A NULL thread pool means the calling thread. Reshape and run may be given different pools.
// - No operator needs a workspace, so NULL will do. Pointers that receive an output's height or width may be NULL.
// - Nothing is read or written outside a buffer.
// - A NaN in gives a NaN in a floating-point output, through clamps too. Denormals count as zero during a run, and the
//   caller's floating-point mode is restored.
// - Results are the same bits on any number of threads. Those of integer convolutions and matrix products are also the
//   same on every CPU: exact 32-bit sums, then one FP32 multiplication, rounded to nearest even.
// - A call that fails changes no output, leaks nothing, and leaves its reason in weebill_last_error().
#pragma once

#include <pthreadpool.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/// The room that XNNPACK needs after a tensor, and after an array of xnn_quantization_params. Weebill needs none.
#define XNN_EXTRA_BYTES 16
#define XNN_EXTRA_QUANTIZATION_PARAMS 10
/// The most axes that an nd tensor may have.
#define XNN_MAX_TENSOR_DIMS 6
/// The fewest input channels in a block of qb4w weights.
#define XNN_MIN_BLOCKSIZE 32

/// Convolution: each group has one input channel, and the weights are [1, height, width, groups × multiplier].
#define XNN_FLAG_DEPTHWISE_CONVOLUTION 0x00000001
/// Fully connected: the weights are [input channels, output channels].
#define XNN_FLAG_TRANSPOSE_WEIGHTS 0x00000001
/// Batch matrix multiply: each B is [n, k].
#define XNN_FLAG_TRANSPOSE_B XNN_FLAG_TRANSPOSE_WEIGHTS
/// Batch matrix multiply: names an A of [k, m]. XNNPACK defines it and does not act on it.
#define XNN_FLAG_TRANSPOSE_A 0x00000002
/// NCHW convolution: the input is NHWC.
#define XNN_FLAG_INPUT_NHWC 0x00000002
/// Convolution and pooling: each reshape pads so that the output's size is the input's divided by the stride, rounded
/// up. An odd pixel goes to the bottom or right. The explicit padding must be 0.
#define XNN_FLAG_TENSORFLOW_SAME_PADDING 0x00000004
/// For graphs, where it flattens the input of a fully connected node. Operators ignore it.
#define XNN_FLAG_TENSORFLOW_RESHAPE_2D 0x00000004
/// Resize: output pixel i samples the input at i × input size / output size, as in TensorFlow 1.
#define XNN_FLAG_TENSORFLOW_LEGACY_MODE 0x00000004
/// FP16 operators: create is given the weights and the bias in FP32.
#define XNN_FLAG_FP32_STATIC_WEIGHTS 0x00000008
/// Resize: the centres of the input's and the output's corner pixels coincide.
#define XNN_FLAG_ALIGN_CORNERS 0x00000008
/// Any operator: after a run the pool's workers sleep, where otherwise they would spin for the next one.
#define XNN_FLAG_YIELD_WORKERS 0x00000010
/// Asks XNNPACK to keep its tables of pointers in the workspace. Weebill ignores it.
#define XNN_FLAG_TRANSIENT_INDIRECTION_BUFFER 0x00000020
/// For graphs, where reduced axes stay in the shape with size 1. An operator's output is the same without it.
#define XNN_FLAG_KEEP_DIMS 0x00000040

#define XNN_DEPRECATED __attribute__((deprecated))

/// What a call returns. After any but success, weebill_last_error() says why.
enum xnn_status {
  xnn_status_success = 0,
  xnn_status_uninitialized = 1,          ///< xnn_initialize has not succeeded yet.
  xnn_status_invalid_parameter = 2,      ///< A bad value, a size that overflows, or an operator of another type.
  xnn_status_invalid_state = 3,          ///< The step before this one is missing, or has failed.
  xnn_status_unsupported_parameter = 4,  ///< The arguments make sense, but no operator implements them.
  xnn_status_unsupported_hardware = 5,
  xnn_status_out_of_memory = 6,  ///< The allocator returned NULL.
  xnn_status_reallocation_required = 7,
  xnn_status_deprecated = 8,
};

/// The type of a tensor's elements. A q marks a quantized type, with one scale for the tensor, for each channel (qc),
/// for each block (qb), or for each row and found at run time (qd). A p marks a layout private to XNNPACK.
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

/// A quantized value q stands for (q − zero_point) × scale. The scale is positive and finite.
struct xnn_quantization_params {
  int32_t zero_point;
  float scale;
};

/// Where the library gets all of its memory. Weebill calls only the two aligned functions, from any thread, with
/// `context` and an alignment of 64. aligned_allocate returns NULL to fail.
struct xnn_allocator {
  void* context;
  void* (*allocate)(void* context, size_t size);
  void* (*reallocate)(void* context, void* pointer, size_t size);
  void (*deallocate)(void* context, void* pointer);
  void* (*aligned_allocate)(void* context, size_t alignment, size_t size);
  void (*aligned_deallocate)(void* context, void* pointer);
};

/// The function that a unary elementwise operator applies. Convert changes only the type or the quantization, and
/// banker's rounding takes ties to even.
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

/// The attributes of the three unary functions that have any.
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

/// The function that a binary elementwise operator applies. PReLU multiplies the first input by the second where the
/// first is negative. The bitwise functions and the shifts are for INT32.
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

/// The clamp of a binary node in a graph. No operator takes it.
struct xnn_binary_params {
  double output_min;
  double output_max;
};

/// What a reduce operator computes.
enum xnn_reduce_operator {
  xnn_reduce_invalid = -1,
  xnn_reduce_sum,
  xnn_reduce_mean,
};

/// Whether attention limits its logits before it adds the mask.
enum xnn_attention_logits_cap_type { xnn_attention_logits_cap_type_none = 0, xnn_attention_logits_cap_type_tanh };

/// A logit x becomes cap × tanh(x / cap).
struct xnn_attention_logits_cap_tanh_params {
  float cap;
};

/// What a finalized cache still allows: no new operators (hard), or those whose weights it already holds (soft).
enum xnn_weights_cache_finalization_kind {
  xnn_weights_cache_finalization_kind_hard,
  xnn_weights_cache_finalization_kind_soft,
};

/// Names packed weights by the addresses that create was given, and by a seed that stands for the way of packing them.
struct xnn_weights_cache_look_up_key {
  uint32_t seed;
  const void* kernel;
  const void* bias;
};

/// A store of packed weights that operators share: the library's, or the caller's own. Create calls look_up, and on a
/// miss reserve_space and then look_up_or_insert. Reshape calls offset_to_addr. Each function is passed `context`.
struct xnn_weights_cache_provider {
  void* context;
  /// The entry's offset, or SIZE_MAX if there is none.
  size_t (*look_up)(void* context, const struct xnn_weights_cache_look_up_key* cache_key);
  /// Room for create to pack `n` bytes into, or NULL.
  void* (*reserve_space)(void* context, size_t n);
  /// Makes an entry of the bytes just packed, unless it has their like. Returns the offset, or SIZE_MAX to fail.
  size_t (*look_up_or_insert)(void* context, const struct xnn_weights_cache_look_up_key* cache_key, void* ptr,
                              size_t size);
  bool (*is_finalized)(void* context);
  void* (*offset_to_addr)(void* context, size_t offset);
  enum xnn_status (*delete_cache)(void* context);
};

/// With NULL for a weights cache, an operator keeps its weights to itself. A cache must outlive its operators.
typedef struct xnn_weights_cache_provider* xnn_weights_cache_t;
/// Unused: pass NULL.
typedef struct xnn_code_cache* xnn_code_cache_t;
/// An operator of any family.
typedef struct xnn_operator* xnn_operator_t;
/// Never defined, here or in XNNPACK.
struct xnn_post_operation;

// General

/// Detects the CPU and keeps a copy of `allocator`, for which NULL means the C library's. Any thread may call it any
/// number of times, and the first call to succeed decides. Fails if WEEBILL_ISA is unknown: see weebill.h.
enum xnn_status xnn_initialize(const struct xnn_allocator* allocator);
/// Has nothing to release. Live operators go on working.
enum xnn_status xnn_deinitialize(void);

/// Bytes that change whenever the library's code does. Store them with packed weights that outlive the process, and
/// check them before using those weights again.
const void* xnn_experimental_get_build_identifier_data(void);
size_t xnn_experimental_get_build_identifier_size(void);
bool xnn_experimental_check_build_identifier(const void* data, size_t size);

/// Computes the output of an operator that is set up, and returns when it is complete.
enum xnn_status xnn_run_operator(xnn_operator_t op, pthreadpool_t threadpool);
/// Frees an operator in any state. NULL is refused.
enum xnn_status xnn_delete_operator(xnn_operator_t op);

// Weights cache
//
// Operators that are created with the same weights and the same cache share one packed copy. Create them all, then
// finalize the cache: until then their setup gives xnn_status_invalid_state. `size` is ignored.

enum xnn_status xnn_create_weights_cache_with_size(size_t size, xnn_weights_cache_t* weights_cache_out);
enum xnn_status xnn_create_weights_cache(xnn_weights_cache_t* weights_cache_out);
enum xnn_status xnn_finalize_weights_cache(xnn_weights_cache_t weights_cache,
                                           enum xnn_weights_cache_finalization_kind finalization_kind);
bool xnn_weights_cache_is_finalized(xnn_weights_cache_t cache);
enum xnn_status xnn_delete_weights_cache(xnn_weights_cache_t weights_cache);

// Convolution
//
// The weights are [groups × group_output_channels, kernel_height, kernel_width, group_input_channels]. Subsampling is
// the stride. Groups of one input channel run on the depthwise kernels, with or without the flag. Reshape refuses a
// dilated kernel that doesn't fit the padded input. An integer bias has the scale input_scale × kernel_scale. A qd8
// input has one xnn_quantization_params for each image, and its padding is real zero.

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
/// An FP32 convolution without a clamp. num_post_operations must be 0.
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
//
// Transposed convolution, with weights laid out as for convolution. Along each axis the output's size is (input − 1) ×
// stride + (kernel − 1) × dilation + 1 + adjustment − padding, and reshape refuses an empty one.
// XNN_FLAG_TENSORFLOW_SAME_PADDING is ignored.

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
//
// Fully connected, with weights and a bias that setup is given and that may change between runs.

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
//
// output = clamp(input × weightsᵀ + bias), for weights of [output_channels, input_channels].
//
// - f32_f16 has FP32 tensors, with weights and a bias in FP16.
// - In f32_qc8w and f32_qc4w, kernel_scale multiplies the bias too.
// - A qd8 input has one xnn_quantization_params for each row.
// - 4-bit weights come low nibble first, and each row is padded to a whole byte unless they are transposed.
// - For f32_qc4w a weight is the unsigned nibble minus kernel_zero_point. With a qd8 input, kernel_zero_point is 8 for
//   the same, or 0 for two's complement.
// - For qb4w the scales are BF16, [output_channels, input_channels / block_size], and kernel_zero_point is 8.
//   block_size divides input_channels.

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
//
// [..., m, k] × [..., k, n] gives [..., m, n]. A batch axis of size 1 is broadcast. The const_weights and qc8w forms
// take B at create, and the others at setup.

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
//
// output = softmax(cap((query × scale) keyᵀ) + mask) value, where key_value_heads is query_heads or 1:
//
//   query   [batch, query_heads, query_tokens, query_key_channels]
//   key     [batch, key_value_heads, key_value_tokens, query_key_channels]
//   value   [batch, key_value_heads, key_value_tokens, value_channels]
//   scale   [query_key_channels]
//   mask    [query_tokens, key_value_tokens]
//   output  [batch, query_heads, query_tokens, value_channels]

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
//
// Floating-point types leave padding out of the divisor. QU8 counts it.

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
//
// The windows lie side by side. An index is a place within its window, x × pooling_height + y. Unpooling writes each
// input to its place and zero to the others, and crops its padding from the output.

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
//
// Padding is never the maximum. A NaN anywhere in the window gives NaN.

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
//
// Without a flag, the outer edges of the input and the output coincide, and pixels are sampled at their centres.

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
//
// The sum or the mean over the listed axes, of FP32, FP16, QS8 or QU8. A negative axis counts from the end. The output
// is dense. Quantization parameters may be NULL for types that have none.

enum xnn_status xnn_create_reduce_nd(enum xnn_reduce_operator reduce_operator_type, enum xnn_datatype datatype,
                                     const struct xnn_quantization_params* input_quantization,
                                     const struct xnn_quantization_params* output_quantization, uint32_t flags,
                                     xnn_operator_t* reduce_op_out);
enum xnn_status xnn_reshape_reduce_nd(xnn_operator_t reduce_op, size_t num_reduction_axes,
                                      const int64_t* reduction_axes, size_t num_input_dims, const size_t* input_shape,
                                      size_t* workspace_size, size_t* workspace_alignment, pthreadpool_t threadpool);
enum xnn_status xnn_setup_reduce_nd(xnn_operator_t reduce_op, void* workspace, const void* input, void* output);

// Softmax
//
// Over each row, in place if you like. −infinity gives 0, entries of +infinity share 1 equally, and a row that is all
// −infinity gives NaN. A QU8 output has the scale 1/256 and the zero point 0.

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
//
// Rotary position embedding. The two halves of a head's channels are real and imaginary parts, and are multiplied by
// the token's row of the [tokens, channels] weights: cosines, then sines.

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
//
// Shapes broadcast as in NumPy. The output may be an input that has its shape. Quantization parameters may be NULL for
// types that have none.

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
//
// The output may be the input. `params` and quantization parameters may be NULL where the function or type has none.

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
//
// The qd8 operators quantize each row over its own range, widened to include 0, and write one xnn_quantization_params
// for each row. A row of zeros gets the scale 1 and the zero point 127. Other conversions are xnn_unary_convert.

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
//
// Copies rows from one stride to another.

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
//
// Surrounds a tensor with copies of the element at `padding_value`, by a number before and after on each axis.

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
//
// Takes sizes[i] elements from offsets[i] on each axis. A size of 0 takes the rest of the axis.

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
//
// Axis i of the output is axis output_perm[i] of the input.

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
//
// Spreads each pixel's channels, read as [block_size, block_size, output channels], over a square of pixels.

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
//
// The inverse of depth to space.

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
//
// Transposes each row from [groups, group_channels] to [group_channels, groups].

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
//
// Convolution, depth to space and resize for tensors that hold each channel as a plane. Weights are laid out as for
// NHWC, and a stride counts the planes from one image to the next.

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

// Graphs
//
// A subgraph is a list of values, which are dense tensors, and of the nodes between them. A runtime is a subgraph that
// has been optimized, packed and planned:
//
//   xnn_create_runtime*         copies the subgraph, which may then be deleted or used again.
//   xnn_reshape_external_value  gives an input a new shape, of any rank.
//   xnn_reshape_runtime         works out the other shapes. Those given for the nodes' outputs are only hints.
//   xnn_setup_runtime_v2        takes the addresses of inputs and outputs, and remembers them.
//   xnn_invoke_runtime          computes the outputs, and allocates nothing.
//
// Nodes may be defined in any order. Each follows the rules of its operator above, and an error names it by its number
// in the order of definition. One runtime serves one thread at a time, and different runtimes are independent unless
// they share a workspace. An output may overlap an input only in a graph of one elementwise node.

typedef struct xnn_subgraph* xnn_subgraph_t;
typedef struct xnn_workspace* xnn_workspace_t;
typedef struct xnn_runtime* xnn_runtime_t;

/// No value, as for a missing bias. As an external_id, it has the library choose the id.
#define XNN_INVALID_VALUE_ID UINT32_MAX
/// The caller supplies this value, or reads it.
#define XNN_VALUE_FLAG_EXTERNAL_INPUT 0x00000001
#define XNN_VALUE_FLAG_EXTERNAL_OUTPUT 0x00000002
/// The value starts as zeros and lasts from run to run. A node reads what the last node defined before it wrote. In
/// runtimes on one workspace, the persistent values are the same ones, in the order of their ids.
#define XNN_VALUE_FLAG_PERSISTENT 0x00000004

/// Runtimes: hints that Weebill ignores.
#define XNN_FLAG_HINT_SPARSE_INFERENCE 0x00000001
#define XNN_FLAG_HINT_FP16_INFERENCE 0x00000002
/// Runtimes: FP32 nodes work in FP16, and creation fails if one can't. External and persistent values stay FP32.
#define XNN_FLAG_FORCE_FP16_INFERENCE 0x00000004
/// Runtimes: each invoke times the nodes.
#define XNN_FLAG_BASIC_PROFILING 0x00000008
/// Has the bit of XNN_FLAG_YIELD_WORKERS. Weebill generates no code.
#define XNN_FLAG_JIT 0x00000010

/// Ids below `external_value_ids` are the caller's to assign.
enum xnn_status xnn_create_subgraph(uint32_t external_value_ids, uint32_t flags, xnn_subgraph_t* subgraph_out);
/// Accepts NULL, as do xnn_delete_runtime and xnn_release_workspace.
enum xnn_status xnn_delete_subgraph(xnn_subgraph_t subgraph);

// Values
//
// One with `data` is a constant. Its data and any array of scales must outlive the subgraph and its runtimes.

/// FP32, FP16, BF16 or INT32.
enum xnn_status xnn_define_tensor_value(xnn_subgraph_t subgraph, enum xnn_datatype datatype, size_t num_dims,
                                        const size_t* dims, const void* data, uint32_t external_id, uint32_t flags,
                                        uint32_t* id_out);
/// With one scale: qint8, quint8, or qint32 for a bias.
enum xnn_status xnn_define_quantized_tensor_value(xnn_subgraph_t subgraph, enum xnn_datatype datatype,
                                                  int32_t zero_point, float scale, size_t num_dims, const size_t* dims,
                                                  const void* data, uint32_t external_id, uint32_t flags,
                                                  uint32_t* id_out);
/// With a scale for each index of the axis `channel_dim`: qcint8, qcint4, or qcint32 for a bias.
enum xnn_status xnn_define_channelwise_quantized_tensor_value(xnn_subgraph_t subgraph, enum xnn_datatype datatype,
                                                              const float* scale, size_t num_dims, size_t channel_dim,
                                                              const size_t* dims, const void* data,
                                                              uint32_t external_id, uint32_t flags, uint32_t* id_out);
enum xnn_status xnn_define_channelwise_quantized_tensor_value_v2(
    xnn_subgraph_t subgraph, enum xnn_datatype datatype, int32_t zero_point, const float* scale, size_t num_dims,
    size_t channel_dim, const size_t* dims, const void* data, uint32_t external_id, uint32_t flags, uint32_t* id_out);
/// A qbint4 matrix, with a BF16 scale for each `block_size` input channels of each output channel.
enum xnn_status xnn_define_blockwise_quantized_tensor_value(xnn_subgraph_t subgraph, enum xnn_datatype datatype,
                                                            int32_t zero_point, const uint16_t* scale, size_t num_dims,
                                                            size_t channel_dim, size_t block_size, const size_t* dims,
                                                            const void* data, uint32_t external_id, uint32_t flags,
                                                            uint32_t* id_out);
/// The qdint8 output of a conversion, whose innermost `num_nonbatch_dims` axes share a scale: 1 for a matrix product,
/// and 3 for a convolution. It can't be external.
enum xnn_status xnn_define_dynamically_quantized_tensor_value(xnn_subgraph_t subgraph, enum xnn_datatype datatype,
                                                              size_t num_dims, size_t num_nonbatch_dims,
                                                              const size_t* dims, uint32_t external_id, uint32_t flags,
                                                              uint32_t* id_out);
/// These check what the functions above would.
enum xnn_status xnn_validate_quantized_tensor(enum xnn_datatype datatype, int32_t zero_point, float scale,
                                              size_t num_dims, const size_t* dims);
enum xnn_status xnn_validate_channelwise_quantized_tensor(enum xnn_datatype datatype, int32_t zero_point,
                                                          const float* scale, size_t num_dims, size_t channel_dim,
                                                          const size_t* dims);

// Nodes with weights
//
// The operands' types choose the operator. Bounds are real numbers, whatever the output's type. A bias may be
// XNN_INVALID_VALUE_ID. Weights and biases are constants, except the floating-point ones of the two matrix products.

enum xnn_status xnn_define_convolution_2d(xnn_subgraph_t subgraph, uint32_t input_padding_top,
                                          uint32_t input_padding_right, uint32_t input_padding_bottom,
                                          uint32_t input_padding_left, uint32_t kernel_height, uint32_t kernel_width,
                                          uint32_t subsampling_height, uint32_t subsampling_width,
                                          uint32_t dilation_height, uint32_t dilation_width, uint32_t groups,
                                          size_t group_input_channels, size_t group_output_channels, float output_min,
                                          float output_max, uint32_t input_id, uint32_t filter_id, uint32_t bias_id,
                                          uint32_t output_id, uint32_t flags);
/// The filter is [1, height, width, input_channels × depth_multiplier].
enum xnn_status xnn_define_depthwise_convolution_2d(
    xnn_subgraph_t subgraph, uint32_t input_padding_top, uint32_t input_padding_right, uint32_t input_padding_bottom,
    uint32_t input_padding_left, uint32_t kernel_height, uint32_t kernel_width, uint32_t subsampling_height,
    uint32_t subsampling_width, uint32_t dilation_height, uint32_t dilation_width, uint32_t depth_multiplier,
    size_t input_channels, float output_min, float output_max, uint32_t input_id, uint32_t filter_id, uint32_t bias_id,
    uint32_t output_id, uint32_t flags);
enum xnn_status xnn_define_deconvolution_2d(xnn_subgraph_t subgraph, uint32_t padding_top, uint32_t padding_right,
                                            uint32_t padding_bottom, uint32_t padding_left, uint32_t adjustment_height,
                                            uint32_t adjustment_width, uint32_t kernel_height, uint32_t kernel_width,
                                            uint32_t upsampling_height, uint32_t upsampling_width,
                                            uint32_t dilation_height, uint32_t dilation_width, uint32_t groups,
                                            size_t group_input_channels, size_t group_output_channels, float output_min,
                                            float output_max, uint32_t input_id, uint32_t filter_id, uint32_t bias_id,
                                            uint32_t output_id, uint32_t flags);
/// Works on the input's innermost axis. Takes XNN_FLAG_TRANSPOSE_WEIGHTS and XNN_FLAG_TENSORFLOW_RESHAPE_2D.
enum xnn_status xnn_define_fully_connected(xnn_subgraph_t subgraph, float output_min, float output_max,
                                           uint32_t input_id, uint32_t filter_id, uint32_t bias_id, uint32_t output_id,
                                           uint32_t flags);
/// The same, and no faster for its zeros.
enum xnn_status xnn_define_fully_connected_sparse(xnn_subgraph_t subgraph, float output_min, float output_max,
                                                  uint32_t input_id, uint32_t filter_id, uint32_t bias_id,
                                                  uint32_t output_id, uint32_t flags);
/// The axes before the last two broadcast. Takes XNN_FLAG_TRANSPOSE_B.
enum xnn_status xnn_define_batch_matrix_multiply(xnn_subgraph_t subgraph, uint32_t input1_id, uint32_t input2_id,
                                                 uint32_t output_id, uint32_t flags);
/// The query is [..., heads, tokens, channels]. A key and a value without the axis of heads serve them all.
enum xnn_status xnn_define_scaled_dot_product_attention(xnn_subgraph_t subgraph,
                                                        enum xnn_attention_logits_cap_type cap_type,
                                                        const void* cap_params, uint32_t query_id, uint32_t key_id,
                                                        uint32_t value_id, uint32_t scale_id, uint32_t mask_id,
                                                        uint32_t output_id, uint32_t flags);
/// The weights have a row for each token, or more. `max_sequence_size` is ignored.
enum xnn_status xnn_define_rope(xnn_subgraph_t subgraph, size_t max_sequence_size, uint32_t input_id,
                                uint32_t weights_id, uint32_t output_id, uint32_t flags);

// Nodes on NHWC images

enum xnn_status xnn_define_average_pooling_2d(xnn_subgraph_t subgraph, uint32_t input_padding_top,
                                              uint32_t input_padding_right, uint32_t input_padding_bottom,
                                              uint32_t input_padding_left, uint32_t pooling_height,
                                              uint32_t pooling_width, uint32_t stride_height, uint32_t stride_width,
                                              float output_min, float output_max, uint32_t input_id, uint32_t output_id,
                                              uint32_t flags);
enum xnn_status xnn_define_max_pooling_2d(xnn_subgraph_t subgraph, uint32_t input_padding_top,
                                          uint32_t input_padding_right, uint32_t input_padding_bottom,
                                          uint32_t input_padding_left, uint32_t pooling_height, uint32_t pooling_width,
                                          uint32_t stride_height, uint32_t stride_width, uint32_t dilation_height,
                                          uint32_t dilation_width, float output_min, float output_max,
                                          uint32_t input_id, uint32_t output_id, uint32_t flags);
/// The indices are a value of any 32-bit type.
enum xnn_status xnn_define_argmax_pooling_2d(xnn_subgraph_t subgraph, uint32_t input_padding_top,
                                             uint32_t input_padding_right, uint32_t input_padding_bottom,
                                             uint32_t input_padding_left, uint32_t pooling_height,
                                             uint32_t pooling_width, uint32_t input_id, uint32_t output_value_id,
                                             uint32_t output_index_id, uint32_t flags);
enum xnn_status xnn_define_unpooling_2d(xnn_subgraph_t subgraph, uint32_t padding_top, uint32_t padding_right,
                                        uint32_t padding_bottom, uint32_t padding_left, uint32_t pooling_height,
                                        uint32_t pooling_width, uint32_t input_value_id, uint32_t input_index_id,
                                        uint32_t output_id, uint32_t flags);
enum xnn_status xnn_define_static_resize_bilinear_2d(xnn_subgraph_t subgraph, size_t new_height, size_t new_width,
                                                     uint32_t input_id, uint32_t output_id, uint32_t flags);
enum xnn_status xnn_define_depth_to_space_2d(xnn_subgraph_t subgraph, uint32_t block_size, uint32_t input_id,
                                             uint32_t output_id, uint32_t flags);
enum xnn_status xnn_define_depth_to_space(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id,
                                          uint32_t block_size, uint32_t flags);
enum xnn_status xnn_define_space_to_depth_2d(xnn_subgraph_t subgraph, uint32_t block_size, uint32_t input_id,
                                             uint32_t output_id, uint32_t flags);

// Elementwise nodes

/// Converting to a dynamically quantized value is among these.
enum xnn_status xnn_define_unary(xnn_subgraph_t subgraph, enum xnn_unary_operator type,
                                 const union xnn_unary_params* params, uint32_t input_id, uint32_t output_id,
                                 uint32_t flags);
/// `params` may be NULL for no clamp.
enum xnn_status xnn_define_binary(xnn_subgraph_t subgraph, enum xnn_binary_operator type,
                                  const struct xnn_binary_params* params, uint32_t input1_id, uint32_t input2_id,
                                  uint32_t output_id, uint32_t flags);
/// Along the innermost axis.
enum xnn_status xnn_define_softmax(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id, uint32_t flags);

// Reducing nodes. They take XNN_FLAG_KEEP_DIMS.

enum xnn_status xnn_define_static_reduce(xnn_subgraph_t subgraph, enum xnn_reduce_operator reduce_operator_type,
                                         size_t num_reduction_axes, const size_t* reduction_axes, uint32_t input_id,
                                         uint32_t output_id, uint32_t flags);
/// Negative axes count from the end, here and in the nodes below.
enum xnn_status xnn_define_static_reduce_v2(xnn_subgraph_t subgraph, enum xnn_reduce_operator reduce_operator_type,
                                            size_t num_reduction_axes, const int64_t* reduction_axes, uint32_t input_id,
                                            uint32_t output_id, uint32_t flags);

// Nodes that move data. Their operands have one type and one scale.

enum xnn_status xnn_define_copy(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id, uint32_t flags);
/// A size of 0 stands for whatever is left over.
enum xnn_status xnn_define_static_reshape(xnn_subgraph_t subgraph, size_t num_dims, const size_t* new_shape,
                                          uint32_t input_id, uint32_t output_id, uint32_t flags);
/// `new_axes` are axes of the output.
enum xnn_status xnn_define_static_expand_dims(xnn_subgraph_t subgraph, size_t num_new_axes, const size_t* new_axes,
                                              uint32_t input_id, uint32_t output_id, uint32_t flags);
enum xnn_status xnn_define_static_transpose(xnn_subgraph_t subgraph, size_t num_dims, const size_t* perm,
                                            uint32_t input_id, uint32_t output_id, uint32_t flags);
/// A size of 0 takes the rest of its axis.
enum xnn_status xnn_define_static_slice(xnn_subgraph_t subgraph, size_t num_dims, const size_t* offsets,
                                        const size_t* sizes, uint32_t input_id, uint32_t output_id, uint32_t flags);
/// The paddings have as many entries as the input was defined with axes. `padding_value` is a real number.
enum xnn_status xnn_define_static_constant_pad(xnn_subgraph_t subgraph, const size_t* pre_paddings,
                                               const size_t* post_paddings, float padding_value, uint32_t input_id,
                                               uint32_t output_id, uint32_t flags);
enum xnn_status xnn_define_concatenate2(xnn_subgraph_t subgraph, int32_t axis, uint32_t input1_id, uint32_t input2_id,
                                        uint32_t output_id, uint32_t flags);
enum xnn_status xnn_define_concatenate3(xnn_subgraph_t subgraph, int32_t axis, uint32_t input1_id, uint32_t input2_id,
                                        uint32_t input3_id, uint32_t output_id, uint32_t flags);
enum xnn_status xnn_define_concatenate4(xnn_subgraph_t subgraph, int32_t axis, uint32_t input1_id, uint32_t input2_id,
                                        uint32_t input3_id, uint32_t input4_id, uint32_t output_id, uint32_t flags);
enum xnn_status xnn_define_concatenate5(xnn_subgraph_t subgraph, int32_t axis, uint32_t input1_id, uint32_t input2_id,
                                        uint32_t input3_id, uint32_t input4_id, uint32_t input5_id, uint32_t output_id,
                                        uint32_t flags);
/// An output that isn't wanted may be XNN_INVALID_VALUE_ID.
enum xnn_status xnn_define_even_split2(xnn_subgraph_t subgraph, int32_t split_dim, uint32_t input_id,
                                       uint32_t output1_id, uint32_t output2_id, uint32_t flags);
enum xnn_status xnn_define_even_split3(xnn_subgraph_t subgraph, int32_t split_dim, uint32_t input_id,
                                       uint32_t output1_id, uint32_t output2_id, uint32_t output3_id, uint32_t flags);
enum xnn_status xnn_define_even_split4(xnn_subgraph_t subgraph, int32_t split_dim, uint32_t input_id,
                                       uint32_t output1_id, uint32_t output2_id, uint32_t output3_id,
                                       uint32_t output4_id, uint32_t flags);

// Older names for unary, binary and reducing nodes. Global pooling reduces the one or two axes before the innermost.

XNN_DEPRECATED enum xnn_status xnn_define_convert(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id,
                                                  uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_abs(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id,
                                              uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_bankers_rounding(xnn_subgraph_t subgraph, uint32_t input_id,
                                                           uint32_t output_id, uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_ceiling(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id,
                                                  uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_exp(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id,
                                              uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_floor(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id,
                                                uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_gelu(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id,
                                               uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_hardswish(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id,
                                                    uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_log(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id,
                                              uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_negate(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id,
                                                 uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_sigmoid(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id,
                                                  uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_square(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id,
                                                 uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_square_root(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id,
                                                      uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_reciprocal_square_root(xnn_subgraph_t subgraph, uint32_t input_id,
                                                                 uint32_t output_id, uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_tanh(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id,
                                               uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_clamp(xnn_subgraph_t subgraph, float output_min, float output_max,
                                                uint32_t input_id, uint32_t output_id, uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_elu(xnn_subgraph_t subgraph, float alpha, uint32_t input_id,
                                              uint32_t output_id, uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_leaky_relu(xnn_subgraph_t subgraph, float negative_slope, uint32_t input_id,
                                                     uint32_t output_id, uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_add2(xnn_subgraph_t subgraph, float output_min, float output_max,
                                               uint32_t input1_id, uint32_t input2_id, uint32_t output_id,
                                               uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_subtract(xnn_subgraph_t subgraph, float output_min, float output_max,
                                                   uint32_t input1_id, uint32_t input2_id, uint32_t output_id,
                                                   uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_multiply2(xnn_subgraph_t subgraph, float output_min, float output_max,
                                                    uint32_t input1_id, uint32_t input2_id, uint32_t output_id,
                                                    uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_divide(xnn_subgraph_t subgraph, float output_min, float output_max,
                                                 uint32_t input1_id, uint32_t input2_id, uint32_t output_id,
                                                 uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_maximum2(xnn_subgraph_t subgraph, uint32_t input1_id, uint32_t input2_id,
                                                   uint32_t output_id, uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_minimum2(xnn_subgraph_t subgraph, uint32_t input1_id, uint32_t input2_id,
                                                   uint32_t output_id, uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_squared_difference(xnn_subgraph_t subgraph, uint32_t input1_id,
                                                             uint32_t input2_id, uint32_t output_id, uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_copysign(xnn_subgraph_t subgraph, uint32_t input1_id, uint32_t input2_id,
                                                   uint32_t output_id, uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_prelu(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t slope_id,
                                                uint32_t output_id, uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_static_mean(xnn_subgraph_t subgraph, size_t num_reduction_axes,
                                                      const size_t* reduction_axes, uint32_t input_id,
                                                      uint32_t output_id, uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_global_average_pooling_1d(xnn_subgraph_t subgraph, float output_min,
                                                                    float output_max, uint32_t input_id,
                                                                    uint32_t output_id, uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_global_average_pooling_2d(xnn_subgraph_t subgraph, float output_min,
                                                                    float output_max, uint32_t input_id,
                                                                    uint32_t output_id, uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_global_sum_pooling_1d(xnn_subgraph_t subgraph, float output_min,
                                                                float output_max, uint32_t input_id, uint32_t output_id,
                                                                uint32_t flags);
XNN_DEPRECATED enum xnn_status xnn_define_global_sum_pooling_2d(xnn_subgraph_t subgraph, float output_min,
                                                                float output_max, uint32_t input_id, uint32_t output_id,
                                                                uint32_t flags);

// Runtimes

/// Memory for runtimes that never run at the same time. It lasts until it is released and they are all deleted.
enum xnn_status xnn_create_workspace(xnn_workspace_t* workspace_out);
enum xnn_status xnn_release_workspace(xnn_workspace_t workspace);

/// The cache, the workspace and the pool may be NULL. Runtimes on one cache share their packed weights.
enum xnn_status xnn_create_runtime_v4(xnn_subgraph_t subgraph, xnn_weights_cache_t weights_cache,
                                      xnn_workspace_t workspace, pthreadpool_t threadpool, uint32_t flags,
                                      xnn_runtime_t* runtime_out);
enum xnn_status xnn_create_runtime_v3(xnn_subgraph_t subgraph, xnn_weights_cache_t weights_cache,
                                      pthreadpool_t threadpool, uint32_t flags, xnn_runtime_t* runtime_out);
enum xnn_status xnn_create_runtime_v2(xnn_subgraph_t subgraph, pthreadpool_t threadpool, uint32_t flags,
                                      xnn_runtime_t* runtime_out);
enum xnn_status xnn_create_runtime(xnn_subgraph_t subgraph, xnn_runtime_t* runtime_out);

struct xnn_external_value {
  uint32_t id;
  void* data;
};

enum xnn_status xnn_reshape_external_value(xnn_runtime_t runtime, uint32_t external_id, size_t num_dims,
                                           const size_t* dims);
/// `dims` has room for XNN_MAX_TENSOR_DIMS. An output's shape is right after a reshape.
enum xnn_status xnn_get_external_value_shape(xnn_runtime_t runtime, uint32_t external_id, size_t* num_dims,
                                             size_t* dims);
enum xnn_status xnn_reshape_runtime(xnn_runtime_t runtime);
/// Reshapes first, if any shape has changed.
enum xnn_status xnn_setup_runtime(xnn_runtime_t runtime, size_t num_external_values,
                                  const struct xnn_external_value* external_values);
enum xnn_status xnn_setup_runtime_v2(xnn_runtime_t runtime, size_t num_external_values,
                                     const struct xnn_external_value* external_values);
enum xnn_status xnn_invoke_runtime(xnn_runtime_t runtime);
enum xnn_status xnn_delete_runtime(xnn_runtime_t runtime);

/// What is told of the nodes that are left after optimization.
enum xnn_profile_info {
  xnn_profile_info_num_operators,    ///< A size_t.
  xnn_profile_info_operator_name,    ///< A name for each, ended by a zero byte.
  xnn_profile_info_operator_timing,  ///< A uint64_t for each: its microseconds in the last invoke.
};

/// Needs XNN_FLAG_BASIC_PROFILING. It stores the size of the answer in `param_value_size_ret`, and gives
/// xnn_status_out_of_memory if `param_value_size` is less.
enum xnn_status xnn_get_runtime_profiling_info(xnn_runtime_t runtime, enum xnn_profile_info param_name,
                                               size_t param_value_size, void* param_value,
                                               size_t* param_value_size_ret);

#pragma GCC visibility pop
#ifdef __cplusplus
}  // extern "C"
#endif
