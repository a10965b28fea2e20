// The older functions are among those under test.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#include "test/support/net_cases.h"

namespace weebill::test {
namespace {

using Results = std::vector<Result>;

constexpr float kInf = INFINITY;
constexpr Encoding kInt8{xnn_datatype_qint8, {-1, 0.5F}};
constexpr Encoding kFp16{xnn_datatype_fp16};

/// Adds a node whose output, `y`, is an output of the net.
#define OUTPUT(encoding, function, ...)                 \
  [&] {                                                 \
    const Id y = net.output(net.value(encoding));       \
    EXPECT_SUCCESS(DEFINE(net, function, __VA_ARGS__)); \
  }()

Results unary_nodes(Net& net) {
  const Values mixed = {-2.5, -0.25, 0.5, 1.5};
  const Values positive = {0.25, 1, 2, 9};
  const Id any = net.input({4}, mixed);
  const Id large = net.input({4}, positive);
  Results results;
  const auto expect = [&](Values values, double (*function)(double)) {
    std::ranges::transform(values, values.begin(), function);
    results.push_back({{4}, values});
  };
  OUTPUT(kFp32, xnn_define_abs, any, y, 0);
  expect(mixed, [](double x) { return std::abs(x); });
  OUTPUT(kFp32, xnn_define_bankers_rounding, any, y, 0);
  expect(mixed, [](double x) { return std::nearbyint(x); });
  OUTPUT(kFp32, xnn_define_ceiling, any, y, 0);
  expect(mixed, [](double x) { return std::ceil(x); });
  OUTPUT(kFp32, xnn_define_exp, any, y, 0);
  expect(mixed, [](double x) { return std::exp(x); });
  OUTPUT(kFp32, xnn_define_floor, any, y, 0);
  expect(mixed, [](double x) { return std::floor(x); });
  OUTPUT(kFp32, xnn_define_gelu, any, y, 0);
  expect(mixed, [](double x) { return x / 2 * std::erfc(-x / std::sqrt(2)); });
  OUTPUT(kFp32, xnn_define_hardswish, any, y, 0);
  expect(mixed, [](double x) { return x * std::clamp(x / 6 + 0.5, 0.0, 1.0); });
  OUTPUT(kFp32, xnn_define_negate, any, y, 0);
  expect(mixed, [](double x) { return -x; });
  OUTPUT(kFp32, xnn_define_sigmoid, any, y, 0);
  expect(mixed, [](double x) { return 1 / (1 + std::exp(-x)); });
  OUTPUT(kFp32, xnn_define_square, any, y, 0);
  expect(mixed, [](double x) { return x * x; });
  OUTPUT(kFp32, xnn_define_tanh, any, y, 0);
  expect(mixed, [](double x) { return std::tanh(x); });
  OUTPUT(kFp32, xnn_define_log, large, y, 0);
  expect(positive, [](double x) { return std::log(x); });
  OUTPUT(kFp32, xnn_define_square_root, large, y, 0);
  expect(positive, [](double x) { return std::sqrt(x); });
  OUTPUT(kFp32, xnn_define_reciprocal_square_root, large, y, 0);
  expect(positive, [](double x) { return 1 / std::sqrt(x); });
  OUTPUT(kFp32, xnn_define_clamp, -1, 1, any, y, 0);
  expect(mixed, [](double x) { return std::clamp(x, -1.0, 1.0); });
  OUTPUT(kFp32, xnn_define_elu, 2, any, y, 0);
  expect(mixed, [](double x) { return x < 0 ? 2 * std::expm1(x) : x; });
  OUTPUT(kFp32, xnn_define_leaky_relu, 0.5F, any, y, 0);
  expect(mixed, [](double x) { return x < 0 ? x / 2 : x; });
  OUTPUT(kFp16, xnn_define_convert, any, y, 0);
  expect(mixed, [](double x) { return x; });
  return results;
}

Results binary_nodes(Net& net) {
  const Id a = net.input({2, 2}, {1, -2, 3, -4});
  const Id b = net.input({2}, {2, -0.5});
  const xnn_binary_params bounds = {-1, 4};
  OUTPUT(kFp32, xnn_define_add2, -3, 4, a, b, y, 0);
  OUTPUT(kFp32, xnn_define_subtract, -kInf, kInf, a, b, y, 0);
  OUTPUT(kFp32, xnn_define_multiply2, -kInf, 5, a, b, y, 0);
  OUTPUT(kFp32, xnn_define_divide, 1, kInf, a, b, y, 0);
  OUTPUT(kFp32, xnn_define_maximum2, a, b, y, 0);
  OUTPUT(kFp32, xnn_define_minimum2, a, b, y, 0);
  OUTPUT(kFp32, xnn_define_squared_difference, a, b, y, 0);
  OUTPUT(kFp32, xnn_define_copysign, b, a, y, 0);
  OUTPUT(kFp32, xnn_define_prelu, a, b, y, 0);
  OUTPUT(kFp32, xnn_define_binary, xnn_binary_add, &bounds, b, a, y, 0);
  const Dims dims = {2, 2};
  return {{dims, {3, -2.5, 4, -3}},    {dims, {-1, -1.5, 1, -3.5}}, {dims, {2, 1, 5, 2}},
          {dims, {1, 4, 1.5, 8}},      {dims, {2, -0.5, 3, -0.5}},  {dims, {1, -2, 2, -4}},
          {dims, {1, 2.25, 1, 12.25}}, {dims, {2, -0.5, 2, -0.5}},  {dims, {1, 1, 3, 2}},
          {dims, {3, -1, 4, -1}}};
}

Results reducing_nodes(Net& net) {
  const Id x = net.input({1, 2, 2, 2}, {1, 2, 3, 4, 5, 6, 7, 8});
  const Dims axes = {1, 3};
  const std::vector<int64_t> last = {-1};
  OUTPUT(kFp32, xnn_define_static_mean, 2, axes.data(), x, y, 0);
  OUTPUT(kFp32, xnn_define_static_reduce, xnn_reduce_sum, 2, axes.data(), x, y, XNN_FLAG_KEEP_DIMS);
  OUTPUT(kFp32, xnn_define_static_reduce_v2, xnn_reduce_sum, 1, last.data(), x, y, 0);
  OUTPUT(kFp32, xnn_define_global_average_pooling_1d, -kInf, 6, x, y, 0);
  OUTPUT(kFp32, xnn_define_global_average_pooling_2d, -kInf, kInf, x, y, XNN_FLAG_KEEP_DIMS);
  OUTPUT(kFp32, xnn_define_global_sum_pooling_1d, -kInf, kInf, x, y, 0);
  OUTPUT(kFp32, xnn_define_global_sum_pooling_2d, 17, kInf, x, y, 0);
  return {{{1, 2}, {3.5, 5.5}},   {{1, 1, 2, 1}, {14, 22}},    {{1, 2, 2}, {3, 7, 11, 15}}, {{1, 2, 2}, {2, 3, 6, 6}},
          {{1, 1, 1, 2}, {4, 5}}, {{1, 2, 2}, {4, 6, 12, 14}}, {{1, 2}, {17, 20}}};
}

Results moving_nodes(Net& net) {
  const Id x = net.input({2, 3}, {1, 2, 3, 4, 5, 6});
  const Id deep = net.input({1, 1, 2, 4}, {1, 2, 3, 4, 5, 6, 7, 8});
  const Id wide = net.input({1, 2, 4, 1}, {1, 2, 5, 6, 3, 4, 7, 8});
  const Id bytes = net.input({1}, {3}, kInt8);
  const Dims new_axes = {0, 2};
  const Dims offsets = {0, 1};
  const Dims sizes = {0, 2};
  net.output(net.copy(x));
  net.output(net.reshape(x, {0, 2}));
  net.output(net.transpose(x, {1, 0}));
  net.output(net.pad(x, {0, 1}, {0, 0}, 9));
  net.output(net.pad(bytes, {1}, {1}, -4));
  OUTPUT(kFp32, xnn_define_static_expand_dims, 2, new_axes.data(), x, y, 0);
  OUTPUT(kFp32, xnn_define_static_slice, 2, offsets.data(), sizes.data(), x, y, 0);
  OUTPUT(kFp32, xnn_define_depth_to_space_2d, 2, deep, y, 0);
  OUTPUT(kFp32, xnn_define_depth_to_space, deep, y, 2, 0);
  OUTPUT(kFp32, xnn_define_space_to_depth_2d, 2, wide, y, 0);
  const Values six = {1, 2, 3, 4, 5, 6};
  const Result spread = {{1, 2, 4, 1}, {1, 2, 5, 6, 3, 4, 7, 8}};
  return {{{2, 3}, six},
          {{3, 2}, six},
          {{3, 2}, {1, 4, 2, 5, 3, 6}},
          {{2, 4}, {9, 1, 2, 3, 9, 4, 5, 6}},
          {{3}, {-4, 2, -4}},
          {{1, 2, 1, 3}, six},
          {{2, 2}, {2, 3, 5, 6}},
          spread,
          spread,
          {{1, 1, 2, 4}, {1, 2, 3, 4, 5, 6, 7, 8}}};
}

Results concatenations(Net& net) {
  const Id a = net.input({2, 1}, {1, 2});
  const Id b = net.input({2, 2}, {3, 4, 5, 6});
  net.output(net.concatenate(-1, a, b));
  OUTPUT(kFp32, xnn_define_concatenate3, 0, a, a, a, y, 0);
  OUTPUT(kFp32, xnn_define_concatenate4, 1, a, b, a, a, y, 0);
  OUTPUT(kFp32, xnn_define_concatenate5, 1, a, a, a, a, b, y, 0);
  return {{{2, 3}, {1, 3, 4, 2, 5, 6}},
          {{6, 1}, {1, 2, 1, 2, 1, 2}},
          {{2, 5}, {1, 3, 4, 1, 1, 2, 5, 6, 2, 2}},
          {{2, 6}, {1, 1, 1, 1, 3, 4, 2, 2, 2, 2, 5, 6}}};
}

Results splits(Net& net) {
  const Id x = net.input({3, 4}, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12});
  std::array<Id, 9> y{};
  for (Id& id : y) id = net.output(net.value());
  EXPECT_SUCCESS(DEFINE(net, xnn_define_even_split2, -1, x, y[0], y[1], 0));
  EXPECT_SUCCESS(DEFINE(net, xnn_define_even_split3, 0, x, y[2], y[3], y[4], 0));
  EXPECT_SUCCESS(DEFINE(net, xnn_define_even_split4, 1, x, y[5], y[6], y[7], y[8], 0));
  return {{{3, 2}, {1, 2, 5, 6, 9, 10}}, {{3, 2}, {3, 4, 7, 8, 11, 12}}, {{1, 4}, {1, 2, 3, 4}},
          {{1, 4}, {5, 6, 7, 8}},        {{1, 4}, {9, 10, 11, 12}},      {{3, 1}, {1, 5, 9}},
          {{3, 1}, {2, 6, 10}},          {{3, 1}, {3, 7, 11}},           {{3, 1}, {4, 8, 12}}};
}

Results empty_and_unwanted_parts(Net& net) {
  const Id x = net.input({2, 2}, {1, 2, 3, 4});
  const Id nothing = net.input({2, 0});
  net.output(net.concatenate(1, nothing, x));
  net.output(net.unary(xnn_unary_abs, nothing));
  OUTPUT(kFp32, xnn_define_even_split2, 0, x, kNoId, y, 0);
  return {{{2, 2}, {1, 2, 3, 4}}, {{2, 0}, {}}, {{1, 2}, {3, 4}}};
}

Results image_nodes(Net& net) {
  const Id x = net.input({1, 2, 2, 1}, {1, 2, 7, 4});
  const Id bytes = net.input({1, 2, 2, 1}, {1, 9, 7, 4}, kInt8);
  OUTPUT(kFp32, xnn_define_max_pooling_2d, 0, 1, 0, 0, 1, 2, 1, 1, 1, 1, -kInf, 6, x, y, 0);
  OUTPUT(kInt8, xnn_define_max_pooling_2d, 0, 0, 0, 0, 1, 2, 1, 1, 1, 1, -kInf, 4.5F, bytes, y, 0);
  OUTPUT(kFp32, xnn_define_average_pooling_2d, 0, 0, 0, 0, 2, 2, 1, 1, -kInf, kInf, x, y,
         XNN_FLAG_TENSORFLOW_SAME_PADDING);
  OUTPUT(kFp32, xnn_define_static_resize_bilinear_2d, 3, 2, x, y, XNN_FLAG_ALIGN_CORNERS);
  const Id maxima = net.value();
  const Id indices = net.value();
  EXPECT_SUCCESS(DEFINE(net, xnn_define_argmax_pooling_2d, 0, 0, 0, 0, 2, 2, x, maxima, indices, 0));
  OUTPUT(kFp32, xnn_define_unpooling_2d, 0, 0, 0, 0, 2, 2, maxima, indices, y, 0);
  return {{{1, 2, 2, 1}, {2, 2, 6, 4}},
          {{1, 2, 1, 1}, {4.5, 4}},
          {{1, 2, 2, 1}, {3.5, 3, 5.5, 4}},
          {{1, 3, 2, 1}, {1, 2, 4, 3, 7, 4}},
          {{1, 2, 2, 1}, {0, 0, 7, 0}}};
}

Results convolutions(Net& net) {
  const Id x = net.input({1, 1, 2, 2}, {1, 2, 3, 4});
  const Id halves = net.input({1, 1, 2, 2}, {1, 2, 3, 4}, kFp16);
  const Id filter = net.constant({1, 1, 2, 2}, {1, -1, 2, 3});
  const Id bias = net.constant({2}, {10, 20});
  OUTPUT(kFp32, xnn_define_convolution_2d, 0, 1, 0, 0, 1, 2, 1, 1, 1, 1, 1, 2, 1, -kInf, kInf, x, filter, kNoId, y, 0);
  OUTPUT(kFp32, xnn_define_depthwise_convolution_2d, 0, 0, 0, 0, 1, 2, 1, 1, 1, 1, 1, 2, -kInf, 29, x, filter, bias, y,
         0);
  OUTPUT(kFp32, xnn_define_deconvolution_2d, 0, 0, 0, 0, 0, 1, 1, 2, 1, 2, 1, 1, 1, 2, 1, -kInf, kInf, x, filter, kNoId,
         y, 0);
  OUTPUT(kFp16, xnn_define_depthwise_convolution_2d, 0, 0, 0, 0, 1, 2, 1, 1, 1, 1, 1, 2, -kInf, kInf, halves, filter,
         bias, y, 0);
  return {
      {{1, 1, 2, 1}, {17, -1}}, {{1, 1, 1, 2}, {17, 29}}, {{1, 1, 5, 1}, {-1, 8, -1, 18, 0}}, {{1, 1, 1, 2}, {17, 30}}};
}

Results matrix_products(Net& net) {
  const Id x = net.input({2, 1, 2}, {1, 2, 3, 4});
  const Id fixed = net.constant({2, 2}, {1, -1, 2, 3});
  const Id changing = net.input({2, 2}, {1, -1, 2, 3});
  const Id bias = net.input({2}, {10, 20});
  const Id stack = net.constant({2, 2, 1}, {1, -1, 2, 3});
  const Id rows = net.input({1, 2, 2}, {1, -1, 2, 3});
  OUTPUT(kFp32, xnn_define_fully_connected, 0, kInf, x, fixed, kNoId, y, 0);
  OUTPUT(kFp32, xnn_define_fully_connected, -kInf, kInf, x, fixed, kNoId, y,
         XNN_FLAG_TRANSPOSE_WEIGHTS | XNN_FLAG_TENSORFLOW_RESHAPE_2D);
  OUTPUT(kFp32, xnn_define_fully_connected, -kInf, kInf, x, changing, bias, y, 0);
  OUTPUT(kFp32, xnn_define_batch_matrix_multiply, x, stack, y, 0);
  OUTPUT(kFp32, xnn_define_batch_matrix_multiply, x, rows, y, XNN_FLAG_TRANSPOSE_B);
  return {{{2, 1, 2}, {0, 8, 0, 18}},
          {{2, 2}, {5, 5, 11, 9}},
          {{2, 1, 2}, {9, 28, 9, 38}},
          {{2, 1, 1}, {-1, 18}},
          {{2, 1, 2}, {-1, 8, -1, 18}}};
}

Results softmax_and_attention(Net& net) {
  const double third = std::log(3);
  const Id logits = net.input({2, 2}, {0, third, 1, 1});
  const Id query = net.input({2, 1, 1}, {third, 0});
  const Id key = net.input({2, 1}, {0, 0.5});
  const Id value = net.input({2, 2}, {4, 0, 8, 4});
  const Id scale = net.constant({1}, {2});
  const Id mask = net.input({1, 2}, {0});
  OUTPUT(kFp32, xnn_define_softmax, logits, y, 0);
  OUTPUT(kFp32, xnn_define_scaled_dot_product_attention, xnn_attention_logits_cap_type_none, nullptr, query, key, value,
         scale, mask, y, 0);
  return {{{2, 2}, {0.25, 0.75, 0.5, 0.5}}, {{2, 1, 2}, {7, 3, 6, 2}}};
}

Results rope_and_sparse(Net& net) {
  const Id x = net.input({1, 1, 1, 2}, {1, 2});
  const Id matrix = net.constant({2, 2}, {0, 1, 2, 0});
  OUTPUT(kFp32, xnn_define_rope, 0, x, matrix, y, 0);
  OUTPUT(kFp32, xnn_define_fully_connected_sparse, -kInf, kInf, x, matrix, kNoId, y, 0);
  return {{{1, 1, 1, 2}, {-2, 1}}, {{1, 1, 1, 2}, {2, 2}}};
}

constexpr float kScales[] = {0.5F, 2};

Id per_channel(Net& net, xnn_datatype datatype, const Dims& dims, const void* data) {
  return net.custom([=](Library library, xnn_subgraph_t subgraph, Id id) {
    return XNN(library, xnn_define_channelwise_quantized_tensor_value)(subgraph, datatype, kScales, dims.size(), 0,
                                                                       dims.data(), data, id, 0, &id);
  });
}

Id quantized_dynamically(Net& net, Id x, size_t inner_axes) {
  const Id y = net.custom([inner_axes, dims = net.dims(x)](Library library, xnn_subgraph_t subgraph, Id id) {
    return XNN(library, xnn_define_dynamically_quantized_tensor_value)(subgraph, xnn_datatype_qdint8, dims.size(),
                                                                       inner_axes, dims.data(), id, 0, &id);
  });
  EXPECT_SUCCESS(DEFINE(net, xnn_define_unary, xnn_unary_convert, nullptr, x, y, 0));
  return y;
}

Results byte_weights(Net& net) {
  static constexpr int8_t kWeights[64] = {2, -4, 1, 1};
  static constexpr int32_t kBias[16] = {4, -1};
  const Id bytes = net.input({1, 1, 1, 2}, {3, 1}, kInt8);
  const Id floats = net.input({2, 1, 1, 2}, {255, 1, -2, -510});
  const Id filter = per_channel(net, xnn_datatype_qcint8, {2, 1, 1, 2}, kWeights);
  const Id matrix = per_channel(net, xnn_datatype_qcint8, {2, 2}, kWeights);
  const Id bias = per_channel(net, xnn_datatype_qcint32, {2}, kBias);
  const Id images = quantized_dynamically(net, floats, 3);
  const Id rows = quantized_dynamically(net, floats, 1);
  OUTPUT(kInt8, xnn_define_convolution_2d, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 2, 2, -kInf, 4, bytes, filter, bias, y, 0);
  OUTPUT(kInt8, xnn_define_fully_connected, -kInf, kInf, bytes, matrix, bias, y, 0);
  OUTPUT(kFp32, xnn_define_convolution_2d, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 2, 2, -kInf, kInf, images, filter, kNoId, y,
         0);
  OUTPUT(kFp32, xnn_define_fully_connected, -kInf, kInf, rows, matrix, kNoId, y, 0);
  OUTPUT(kFp32, xnn_define_fully_connected, -kInf, kInf, floats, matrix, kNoId, y, 0);
  OUTPUT(kFp32, xnn_define_batch_matrix_multiply, rows, matrix, y, XNN_FLAG_TRANSPOSE_B);
  const Result real = {{2, 1, 1, 2}, {253, 512, 1018, -1024}};
  return {{{1, 1, 1, 2}, {1, 4}}, {{1, 1, 1, 2}, {1, 5}}, real, real, real, real};
}

Results nibble_weights(Net& net) {
  static constexpr std::array<uint8_t, 256> kNibbles = [] {
    std::array<uint8_t, 256> pairs{};
    pairs.fill(0x79);  // 1, then −1.
    return pairs;
  }();
  static constexpr uint16_t kBlockScales[16] = {0x3F80, 0x4000, 0x3F00, 0x3F00};  // 1, 2, 0.5 and 0.5.
  static constexpr size_t kDims[] = {2, 64};
  const Id rows = quantized_dynamically(net, net.input({1, 64}, {255, 5}), 1);
  const Id channelwise = net.custom([](Library library, xnn_subgraph_t subgraph, Id id) {
    return XNN(library, xnn_define_channelwise_quantized_tensor_value_v2)(subgraph, xnn_datatype_qcint4, 8, kScales, 2,
                                                                          0, kDims, kNibbles.data(), id, 0, &id);
  });
  const Id blockwise = net.custom([](Library library, xnn_subgraph_t subgraph, Id id) {
    return XNN(library, xnn_define_blockwise_quantized_tensor_value)(subgraph, xnn_datatype_qbint4, 8, kBlockScales, 2,
                                                                     0, 32, kDims, kNibbles.data(), id, 0, &id);
  });
  OUTPUT(kFp32, xnn_define_fully_connected, -kInf, kInf, rows, channelwise, kNoId, y, 0);
  OUTPUT(kFp32, xnn_define_fully_connected, -kInf, kInf, rows, blockwise, kNoId, y, 0);
  return {{{1, 2}, {4000, 16000}}, {{1, 2}, {12000, 4000}}};
}

}  // namespace

const std::vector<NodeCase>& node_cases() {
  static const std::vector<NodeCase> cases = {{"unary", unary_nodes, 1e-5},
                                              {"binary", binary_nodes},
                                              {"reducing", reducing_nodes},
                                              {"moving", moving_nodes},
                                              {"concatenations", concatenations},
                                              {"splits", splits},
                                              {"empty and unwanted parts", empty_and_unwanted_parts, 0, true},
                                              {"images", image_nodes},
                                              {"convolutions", convolutions},
                                              {"matrix products", matrix_products},
                                              {"softmax and attention", softmax_and_attention},
                                              {"RoPE and sparse", rope_and_sparse, 0, true},
                                              {"byte weights", byte_weights},
                                              {"nibble weights", nibble_weights}};
  return cases;
}

}  // namespace weebill::test
