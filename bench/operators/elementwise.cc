// Binary and unary operators, conversions, reduce and softmax.
#include <cstdint>
#include <vector>

#include "base/arithmetic.h"
#include "bench/operators/cases.h"

namespace weebill::bench {
namespace {

using Dims = std::vector<size_t>;

struct Type {
  xnn_datatype datatype;
  Element element;
  int32_t zero_point = 0;
};

constexpr Type kF32 = {xnn_datatype_fp32, Element::kFloat};
constexpr Type kF16 = {xnn_datatype_fp16, Element::kHalf};
constexpr Type kQs8 = {xnn_datatype_qint8, Element::kInt8, -3};
constexpr Type kQu8 = {xnn_datatype_quint8, Element::kUint8, 125};
constexpr Type kI32 = {xnn_datatype_int32, Element::kInt32};

size_t count_of(const Dims& dims) {
  size_t count = 1;
  for (const size_t size : dims) count *= size;
  return count;
}

/// `b` broadcasts to `a`.
auto binary(xnn_binary_operator operation, Type type, const Dims& a, const Dims& b) {
  return [=](Workload& w) {
    const xnn_quantization_params first = {type.zero_point, 0.031F};
    const xnn_quantization_params second = {type.zero_point + 5, 0.024F};
    const xnn_quantization_params result = {type.zero_point, 0.052F};
    XNN_CALL(w.library, xnn_create_binary_elementwise_nd, operation, type.datatype, &first, &second, &result, 0, &w.op);
    XNN_CALL(w.library, xnn_reshape_binary_elementwise_nd, w.op, a.size(), a.data(), b.size(), b.data(), w.pool);
    const void* input1 = w.input(type.element, count_of(a));
    const void* input2 =
        operation == xnn_binary_divide ? w.input(type.element, count_of(b), 1, 2) : w.input(type.element, count_of(b));
    XNN_CALL(w.library, xnn_setup_binary_elementwise_nd, w.op, input1, input2, w.output(type.element, count_of(a)));
  };
}

auto unary(xnn_unary_operator operation, Type from, Type to, size_t rows, size_t channels) {
  return [=](Workload& w) {
    const xnn_unary_params params = {.clamp = {operation == xnn_unary_clamp ? 0 : 0.2F, 6}};
    const xnn_quantization_params input_quantization = {from.zero_point, 0.05F};
    const xnn_quantization_params output_quantization = {to.zero_point, operation == xnn_unary_clamp ? 0.05F : 0.03F};
    XNN_CALL(w.library, xnn_create_unary_elementwise_nc, operation, from.datatype, to.datatype, &params,
             &input_quantization, &output_quantization, 0, &w.op);
    XNN_CALL(w.library, xnn_reshape_unary_elementwise_nc, w.op, rows, channels, channels, channels, w.pool);
    const bool needs_positive = operation == xnn_unary_log || operation == xnn_unary_square_root ||
                                operation == xnn_unary_reciprocal_square_root;
    const size_t count = rows * channels;
    const void* input = size_of(from.element) == 1 ? w.input(from.element, count)
                                                   : w.input(from.element, count, needs_positive ? 0.1 : -8, 8);
    XNN_CALL(w.library, xnn_setup_unary_elementwise_nc, w.op, input, w.output(to.element, count));
  };
}

auto unary(xnn_unary_operator operation, Type type, size_t rows, size_t channels) {
  return unary(operation, type, type, rows, channels);
}

auto convert(Type from, Type to, size_t rows, size_t channels) {
  return unary(xnn_unary_convert, from, to, rows, channels);
}

auto quantize_dynamically(Type type, size_t rows, size_t channels) {
  return [=](Workload& w) {
    const void* input = w.input(type.element, rows * channels, -1, 3);
    auto* output = w.output<int8_t>(rows * channels);
    auto* quantizations =
        at<xnn_quantization_params>(w.scratch((rows + kXnnpackExtraQuantizations) * sizeof(xnn_quantization_params)));
    if (type.datatype == xnn_datatype_fp32) {
      XNN_CALL(w.library, xnn_create_convert_nc_f32_qd8, 0, &w.op);
      XNN_CALL(w.library, xnn_reshape_convert_nc_f32_qd8, w.op, rows, channels, channels, channels, w.pool);
      XNN_CALL(w.library, xnn_setup_convert_nc_f32_qd8, w.op, at<float>(input), output, quantizations);
    } else {
      XNN_CALL(w.library, xnn_create_convert_nc_f16_qd8, 0, &w.op);
      XNN_CALL(w.library, xnn_reshape_convert_nc_f16_qd8, w.op, rows, channels, channels, channels, w.pool);
      XNN_CALL(w.library, xnn_setup_convert_nc_f16_qd8, w.op, input, output, quantizations);
    }
  };
}

auto reduce(xnn_reduce_operator operation, Type type, const Dims& dims, const std::vector<int64_t>& axes) {
  return [=](Workload& w) {
    const xnn_quantization_params input_quantization = {type.zero_point, 0.05F};
    const xnn_quantization_params output_quantization = {type.zero_point, 0.02F};
    XNN_CALL(w.library, xnn_create_reduce_nd, operation, type.datatype, &input_quantization, &output_quantization, 0,
             &w.op);
    XNN_CALL(w.library, xnn_reshape_reduce_nd, w.op, axes.size(), axes.data(), dims.size(), dims.data(),
             &w.workspace_size, &w.workspace_alignment, w.pool);
    Dims kept = dims;
    for (const int64_t axis : axes) kept[axis] = 1;
    const void* input = w.input(type.element, count_of(dims));
    // In FP32, XNNPACK crashes if it is given the workspace that it asked for.
    void* workspace = type.element == Element::kFloat ? nullptr : w.workspace();
    XNN_CALL(w.library, xnn_setup_reduce_nd, w.op, workspace, input, w.output(type.element, count_of(kept)));
  };
}

auto softmax(Type type, size_t rows, size_t channels) {
  return [=](Workload& w) {
    const size_t count = rows * channels;
    const void* input = size_of(type.element) == 1 ? w.input(type.element, count) : w.input(type.element, count, -8, 8);
    void* output = w.output(type.element, count);
    if (type.datatype == xnn_datatype_fp32) {
      XNN_CALL(w.library, xnn_create_softmax_nc_f32, 0, &w.op);
      XNN_CALL(w.library, xnn_reshape_softmax_nc_f32, w.op, channels, channels, channels, rows, w.pool);
      XNN_CALL(w.library, xnn_setup_softmax_nc_f32, w.op, at<float>(input), at<float>(output));
    } else if (type.datatype == xnn_datatype_fp16) {
      XNN_CALL(w.library, xnn_create_softmax_nc_f16, 0, &w.op);
      XNN_CALL(w.library, xnn_reshape_softmax_nc_f16, w.op, channels, channels, channels, rows, w.pool);
      XNN_CALL(w.library, xnn_setup_softmax_nc_f16, w.op, input, output);
    } else {
      XNN_CALL(w.library, xnn_create_softmax_nc_qu8, 0.1F, 0, 0x1p-8F, 0, &w.op);
      XNN_CALL(w.library, xnn_reshape_softmax_nc_qu8, w.op, channels, channels, channels, rows, w.pool);
      XNN_CALL(w.library, xnn_setup_softmax_nc_qu8, w.op, at<uint8_t>(input), at<uint8_t>(output));
    }
  };
}

// The shapes are those of MobileNetV2 and V3, and of BERT-base on 128 tokens.

const Cases kBinary("binary",
                    {
                        {"f32/residual", binary(xnn_binary_add, kF32, {56, 56, 24}, {56, 56, 24})},
                        {"f32/late_residual", binary(xnn_binary_add, kF32, {7, 7, 160}, {7, 7, 160})},
                        {"f32/excite", binary(xnn_binary_multiply, kF32, {28, 28, 120}, {120})},
                        {"f32/normalize_image", binary(xnn_binary_subtract, kF32, {224, 224, 3}, {3})},
                        {"f32/divide_tokens", binary(xnn_binary_divide, kF32, {128, 768}, {128, 1})},
                        {"f32/attention_mask", binary(xnn_binary_add, kF32, {12, 128, 128}, {1, 1, 128})},
                        {"f32/prelu", binary(xnn_binary_prelu, kF32, {56, 56, 32}, {32})},
                        {"f32/maximum", binary(xnn_binary_maximum, kF32, {28, 28, 32}, {28, 28, 32})},
                        {"f16/residual", binary(xnn_binary_add, kF16, {56, 56, 24}, {56, 56, 24})},
                        {"f16/excite", binary(xnn_binary_multiply, kF16, {28, 28, 120}, {120})},
                        {"f16/squared_difference", binary(xnn_binary_squared_difference, kF16, {128, 768}, {128, 1})},
                        {"qs8/residual", binary(xnn_binary_add, kQs8, {56, 56, 24}, {56, 56, 24})},
                        {"qs8/excite", binary(xnn_binary_multiply, kQs8, {28, 28, 120}, {120})},
                        {"qu8/residual", binary(xnn_binary_add, kQu8, {56, 56, 24}, {56, 56, 24})},
                        {"i32/positions", binary(xnn_binary_add, kI32, {32, 128}, {128})},
                    });

const Cases kUnary("unary", {
                                {"f32/relu6", unary(xnn_unary_clamp, kF32, 784, 96)},
                                {"f32/hardswish", unary(xnn_unary_hardswish, kF32, 196, 480)},
                                {"f32/leaky_relu", unary(xnn_unary_leaky_relu, kF32, 784, 96)},
                                {"f32/sigmoid", unary(xnn_unary_sigmoid, kF32, 196, 480)},
                                {"f32/tanh", unary(xnn_unary_tanh, kF32, 128, 768)},
                                {"f32/gelu", unary(xnn_unary_gelu, kF32, 128, 3072)},
                                {"f32/elu", unary(xnn_unary_elu, kF32, 784, 96)},
                                {"f32/exp", unary(xnn_unary_exp, kF32, 128, 128)},
                                {"f32/log", unary(xnn_unary_log, kF32, 128, 128)},
                                {"f32/sqrt", unary(xnn_unary_square_root, kF32, 128, 768)},
                                {"f32/rsqrt", unary(xnn_unary_reciprocal_square_root, kF32, 128, 768)},
                                {"f32/sine", unary(xnn_unary_sine, kF32, 128, 64)},
                                {"f16/hardswish", unary(xnn_unary_hardswish, kF16, 196, 480)},
                                {"f16/sigmoid", unary(xnn_unary_sigmoid, kF16, 196, 480)},
                                {"f16/tanh", unary(xnn_unary_tanh, kF16, 128, 768)},
                                {"qs8/relu6", unary(xnn_unary_clamp, kQs8, 784, 96)},
                                {"qs8/sigmoid", unary(xnn_unary_sigmoid, kQs8, 196, 480)},
                                {"qu8/leaky_relu", unary(xnn_unary_leaky_relu, kQu8, 784, 96)},
                            });

const Cases kConvert("convert", {
                                    {"f32_f16", convert(kF32, kF16, 128, 768)},
                                    {"f16_f32", convert(kF16, kF32, 128, 768)},
                                    {"f32_qs8", convert(kF32, kQs8, 224 * 224, 3)},
                                    {"f32_qu8", convert(kF32, kQu8, 224 * 224, 3)},
                                    {"qs8_f32", convert(kQs8, kF32, 128, 768)},
                                    {"qs8_qs8", convert(kQs8, kQs8, 128, 768)},
                                    {"f32_qd8/tokens", quantize_dynamically(kF32, 128, 768)},
                                    {"f32_qd8/heads", quantize_dynamically(kF32, 1536, 64)},
                                    {"f16_qd8/tokens", quantize_dynamically(kF16, 128, 768)},
                                });

const Cases kReduce("reduce", {
                                  {"f32/pool", reduce(xnn_reduce_mean, kF32, {1, 7, 7, 1280}, {1, 2})},
                                  {"f32/squeeze", reduce(xnn_reduce_mean, kF32, {1, 28, 28, 120}, {1, 2})},
                                  {"f32/tokens", reduce(xnn_reduce_mean, kF32, {128, 768}, {1})},
                                  {"f32/nchw_pool", reduce(xnn_reduce_mean, kF32, {1, 1280, 7, 7}, {2, 3})},
                                  {"f32/batch_sum", reduce(xnn_reduce_sum, kF32, {8, 128, 768}, {0})},
                                  {"f16/pool", reduce(xnn_reduce_mean, kF16, {1, 7, 7, 1280}, {1, 2})},
                                  {"f16/tokens", reduce(xnn_reduce_mean, kF16, {128, 768}, {1})},
                                  {"qs8/pool", reduce(xnn_reduce_mean, kQs8, {1, 7, 7, 1280}, {1, 2})},
                                  {"qs8/squeeze", reduce(xnn_reduce_mean, kQs8, {1, 28, 28, 120}, {1, 2})},
                                  {"qs8/tokens", reduce(xnn_reduce_mean, kQs8, {128, 768}, {1})},
                                  {"qu8/pool", reduce(xnn_reduce_mean, kQu8, {1, 7, 7, 1280}, {1, 2})},
                              });

const Cases kSoftmax("softmax", {
                                    {"f32/classifier", softmax(kF32, 1, 1001)},
                                    {"f32/attention", softmax(kF32, 1536, 128)},
                                    {"f32/vocabulary", softmax(kF32, 1, 30522)},
                                    {"f32/segmentation", softmax(kF32, 4225, 21)},
                                    {"f16/attention", softmax(kF16, 1536, 128)},
                                    {"qu8/classifier", softmax(kQu8, 1, 1001)},
                                });

}  // namespace
}  // namespace weebill::bench
