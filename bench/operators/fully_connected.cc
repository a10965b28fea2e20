#include <string_view>
#include <tuple>

#include "bench/operators/cases.h"
#include "bench/operators/gemm_operands.h"

namespace weebill::bench {
namespace {

struct MatrixShape {
  const char* name;
  size_t rows, inputs, outputs;
};

constexpr MatrixShape kShapes[] = {
    {"one_row_classifier", 1, 1280, 1001},
    {"one_row_large", 1, 4096, 4096},  // An attention projection of Llama 2 7B.
    {"whisper_beams", 5, 384, 1536},
    {"bert_tokens", 128, 768, 768},
};

constexpr MatrixShape kSquares[] = {
    {"square_512", 512, 512, 512}, {"square_1024", 1024, 1024, 1024}, {"square_2048", 2048, 2048, 2048}};

constexpr size_t kBlock = 32;

/// Takes one type's three functions through their life cycle.
struct FullyConnected : GemmOperands {
  FullyConnected(Workload& workload, const MatrixShape& shape)
      : GemmOperands{workload, shape.outputs, shape.inputs}, rows(shape.rows) {}

  template <class Create, class In, class Out, class... Quantization>
  void prepare(Create* create, decltype(xnn_reshape_fully_connected_nc_f32)* reshape,
               xnn_status (*setup)(xnn_operator_t, const In*, Out*, Quantization...), const auto& arguments) {
    const auto create_with = [&](auto... typed) {
      return create(depth, outputs, depth, outputs, typed..., 0, nullptr, nullptr, &w.op);
    };
    check(w.library, "create", std::apply(create_with, arguments));
    check(w.library, "reshape", reshape(w.op, rows, w.pool));
    const In* input = w.input<Stored<In>>(rows * depth);
    Out* output = w.output<Stored<Out>>(rows * outputs);
    check(w.library, "setup", setup(w.op, input, output, Quantization{dynamic_quantization(rows)}...));
    if (std::is_same_v<In, float> && rows != 1) w.flops = 2.0 * static_cast<double>(rows * outputs * depth);
  }

  size_t rows;
};

// The arguments are in braces, so that they are drawn in order.
#define TYPE(type, bits, ...)                                                                   \
  {#type, bits, [](FullyConnected c) {                                                          \
     c.prepare(XNN(c.w.library, xnn_create_fully_connected_nc_##type),                          \
               XNN(c.w.library, xnn_reshape_fully_connected_nc_##type),                         \
               XNN(c.w.library, xnn_setup_fully_connected_nc_##type), std::tuple{__VA_ARGS__}); \
   }}

struct Type {
  const char* name;
  /// Of each weight, with its share of a block's scale.
  double bits;
  void (*prepare)(FullyConnected);
};

constexpr double kBlockBits = 4 + 16.0 / kBlock;

constexpr Type kTypes[] = {
    TYPE(f32, 32, c.weights<float>(), c.bias<float>(), -kInfinity, kInfinity),
    TYPE(f16, 16, c.weights<Half>(), c.bias<Half>(), -kInfinity, kInfinity),
    TYPE(f32_f16, 16, c.weights<Half>(), c.bias<Half>(), -kInfinity, kInfinity),
    TYPE(f32_qc8w, 8, c.channel_scales(), c.weights<int8_t>(), c.bias<float>(), -kInfinity, kInfinity),
    TYPE(f32_qc4w, 4, 8, c.channel_scales(4), c.nibbles(), c.bias<float>(), -kInfinity, kInfinity),
    TYPE(qs8, 8, -1, kInputScale, c.scale(), c.weights<int8_t>(), c.bias<int32_t>(), 3, kOutputScale, -128, 127),
    TYPE(qs8_qc8w, 8, -1, kInputScale, c.channel_scales(), c.weights<int8_t>(), c.bias<int32_t>(), 3, kOutputScale,
         -128, 127),
    TYPE(qu8, 8, 127, kInputScale, 125, c.scale(), c.weights<uint8_t>(), c.bias<int32_t>(), 131, kOutputScale, 0, 255),
    TYPE(qd8_f32_qc8w, 8, c.channel_scales(), c.weights<int8_t>(), c.bias<float>(), -kInfinity, kInfinity),
    TYPE(qd8_f16_qc8w, 8, c.channel_scales(), c.weights<int8_t>(), c.bias<float>(), -kInfinity, kInfinity),
    TYPE(qd8_f32_qc4w, 4, 8, c.channel_scales(4), c.nibbles(), c.bias<float>(), -kInfinity, kInfinity),
    TYPE(qd8_f16_qc4w, 4, 8, c.channel_scales(4), c.nibbles(), c.bias<float>(), -kInfinity, kInfinity),
    TYPE(qd8_f32_qb4w, kBlockBits, kBlock, 8, c.block_scales(kBlock), c.nibbles(), c.bias<float>(), -kInfinity,
         kInfinity),
    TYPE(qd8_f16_qb4w, kBlockBits, kBlock, 8, c.block_scales(kBlock), c.nibbles(), c.bias<float>(), -kInfinity,
         kInfinity),
};

Case case_of(const Type& type, const MatrixShape& shape) {
  const auto prepare = [&type, shape](Workload& w) {
    type.prepare({w, shape});
    if (shape.rows == 1) w.weight_bytes = static_cast<size_t>(shape.inputs * shape.outputs * type.bits / 8);
  };
  return {std::string(type.name) + "/" + shape.name, prepare};
}

std::vector<Case> fully_connected_cases() {
  std::vector<Case> cases;
  for (const Type& type : kTypes) {
    for (const MatrixShape& shape : kShapes) cases.push_back(case_of(type, shape));
    // A language model's last layer. With 64 MB of weights or more it leaves the caches, as one_row_large does in FP32.
    if (type.bits < 16 && std::string_view(type.name).find("f32") != std::string_view::npos) {
      cases.push_back(case_of(type, {"one_row_large_vocabulary", 1, type.bits < 8 ? 4096U : 2048U, 32000}));
    }
  }
  for (const MatrixShape& shape : kSquares) cases.push_back(case_of(kTypes[0], shape));
  return cases;
}

const Cases kFullyConnected("fully_connected", fully_connected_cases());

}  // namespace
}  // namespace weebill::bench
