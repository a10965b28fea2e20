// The operators that stand for a few of the default domain's, in real numbers.
#include "formats/onnx/microsoft/microsoft.h"
#include "formats/onnx/operators/quantization.h"
#include "graph/primitives/normalize.h"
#include "microkernels/elementwise/unary.h"

namespace weebill::formats::onnx::microsoft {
namespace {

Tensor plus_bias(Tensor x, Tensor bias) { return bias ? x + ensure_shape(bias, size_of(x, -1)) : x; }

Tensor normalize(Call& c, Tensor x, bool centres, Tensor scale, Tensor shift) {
  return apply(graph::kNormalize, {-1, c.real("epsilon", 1e-12F), centres ? 1U : 0U}, {x, scale, shift});
}

template <bool kCentres>
Results skip_normalization(Call& c) {
  const Tensor sum = plus_bias(c[0], c[kCentres ? 4 : 3]) + c[1];
  return Tensors{normalize(c, sum, kCentres, c[2], kCentres ? c[3] : Tensor()), {}, {}, sum};
}

/// real(input, numbers) gives the real numbers of those that come from one of the inputs 2 to 6.
Results embed(Call& c, Tensor positions, const auto& real) {
  c.ignore({"mask_index_type"});
  const Tensor words = ensure_rank(c[0], 2);
  const auto rows = [&](size_t table, Tensor indices) {
    const Tensor is_valid = assertion(less(-1, indices), "an index is negative");
    return real(table, gather(c[table], indices * cast(is_valid, indices.element())));
  };
  Tensor sum = rows(2, words) + rows(3, positions ? ensure_within(positions, words) : count_to(size_of(words, 1)));
  if (c[1]) sum = sum + rows(4, ensure_shape(c[1], shape_of(words)));
  const Tensor lengths = c[7] ? reduce(Reduction::kSum, cast(equal(c[7], 1), Element::kInt32), {1}, false)
                              : expand(c.builder.scalar(0, Element::kInt32), size_of(words, 0));
  return Tensors{normalize(c, sum, true, real(5, c[5]), real(6, c[6])), lengths, sum};
}

Results embed_quantized(Call& c) {
  return embed(c, {}, [&](size_t input, Tensor bytes) { return dequantize(c, bytes, {c[input + 6], c[input + 11]}); });
}

Tensor apply_activation(Call& c, Tensor x, std::span<const float> numbers) {
  const AttributeMessage* given = c.find("activation");
  if (given == nullptr || given->strings.empty()) return x;
  const std::string_view type = given->strings[0];
  const size_t count = type == "Clip" || type == "HardSigmoid" ? 2 : type == "LeakyRelu" ? 1 : 0;
  if (numbers.size() < count) refuse("its activation ", type, " needs ", count, " numbers");
  if (type == "Clip") return clamp(x, {numbers[0], numbers[1]});
  return activate(type, x, numbers.empty() ? 0 : numbers[0], numbers.size() < 2 ? 0 : numbers[1]);
}

Results fused_convolution(Call& c) {
  const Tensor y = convolution(c, c[0], c[1], c[2]);
  const AttributeMessage* numbers = c.find("activation_params");
  return apply_activation(c, c[3] ? y + ensure_shape(c[3], shape_of(y)) : y,
                          numbers != nullptr ? numbers->floats : std::vector<float>());
}

Results fused_gemm(Call& c) {
  c.ignore({"activation_gamma"});  // Only Selu has one, and is refused.
  return apply_activation(c, c.as("Gemm", c.inputs),
                          std::array{c.real("activation_alpha", 0), c.real("activation_beta", 0)});
}

Results fused_matrix_multiply(Call& c) {
  const auto operand = [&](Tensor x, std::string_view batch_attribute, std::string_view attribute) {
    if (c.flag(batch_attribute)) {
      // The first axis moves behind the batch.
      Integers order = axes_from(x, 1).integers().value_or(Integers());
      if (order.empty()) unsupported("its ", batch_attribute, " needs an input whose rank is known, and above 1");
      order.insert(order.end() - 1, 0);
      x = transpose(x, order);
    }
    return c.flag(attribute) && !x.shape().has_rank(1) ? transpose_matrices(x) : x;
  };
  const Tensor y = matrix_multiply(operand(c[0], "transBatchA", "transA"), operand(c[1], "transBatchB", "transB"));
  return c.real("alpha", 1) == 1 ? y : y * c.real("alpha", 1);
}

Results integer_product_to_float(Call& c) {
  if (c.node.fusion == NodeMessage::Fusion::kDynamicProduct)
    return multiply_dynamically(c, c[0], c[1], c[3], c[5], c[6]);
  return plus_bias(cast(multiply_integers(c[0], c[1], c[4], c[5]), Element::kFloat) * (c[2] * c[3]), c[6]);
}

constexpr Translation kTranslations[] = {
    {"BiasGelu", [](Call& c) -> Results { return unary(xnn_unary_gelu, plus_bias(c[0], c[1])); }},
    {"DynamicQuantizeLSTM", quantized_lstm},
    {"DynamicQuantizeMatMul", [](Call& c) -> Results { return multiply_dynamically(c, c[0], c[1], c[2], c[3], c[4]); }},
    {"EmbedLayerNormalization",
     [](Call& c) { return embed(c, c[8], [](size_t, Tensor x) { return x; }); },
     {},
     Halves::kLikeThirdInput},
    {"FastGelu", [](Call& c) -> Results { return unary(kUnaryTanhGelu, plus_bias(c[0], c[1])); }},
    {"FusedConv", fused_convolution},
    {"FusedGemm", fused_gemm},
    {"FusedMatMul", fused_matrix_multiply},
    {"Gelu", [](Call& c) -> Results { return unary(xnn_unary_gelu, c[0]); }},
    {"MatMulIntegerToFloat", integer_product_to_float, {}, Halves::kLikeThirdInput},
    {"QEmbedLayerNormalization", embed_quantized},
    {"QuickGelu", [](Call& c) -> Results { return activate("Swish", c[0], c.real("alpha", 1.702F), 0); }},
    {"SkipLayerNormalization", skip_normalization<true>},
    {"SkipSimplifiedLayerNormalization", skip_normalization<false>},
};

}  // namespace

Translations fused_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx::microsoft
