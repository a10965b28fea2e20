// Gemm and MatMul.
#include "formats/onnx/operators/operators.h"

namespace weebill::formats::onnx {
namespace {

Results gemm(Call& c) {
  constexpr int64_t kFirstWithAnyRank = 29;
  Tensor a = c[0];
  const bool is_vector = a.shape().has_rank(1);
  // Before that, a vector is one row, as in ONNX Runtime.
  if (c.opset < kFirstWithAnyRank) a = is_vector ? expand_dims(a, {0}) : ensure_rank(a, 2);
  if (c.flag("transA") && !is_vector) a = transpose_matrices(a);
  const Tensor b = ensure_rank(c[1], 2);
  const float alpha = c.real("alpha", 1);
  const float beta = c[2] ? c.real("beta", 1) : 0;
  c.ignore({"beta"});
  if (!a.type().is_float() && (alpha != std::trunc(alpha) || beta != std::trunc(beta)))
    unsupported("a fractional alpha or beta on integers is not supported");
  const bool is_transposed = !c.flag("transB");
  const bool is_bias = alpha == 1 && beta == 1 && c[2].shape().has_rank(1) && b.shape().is_known() &&
                       c[2].shape().size(0) == b.shape().size(is_transposed ? 1 : 0);
  const bool is_dense = a.type().is_float() && b.shape().elements() != 0;
  if (is_dense && is_bias) return fully_connect(a, b, c[2], is_transposed);
  Tensor y =
      is_dense ? fully_connect(a, b, {}, is_transposed) : matrix_multiply(a, is_transposed ? b : transpose(b, {1, 0}));
  if (alpha != 1) y = y * alpha;
  return beta == 0 ? y : y + ensure_within(beta == 1 ? c[2] : c[2] * beta, y);
}

constexpr Translation kTranslations[] = {
    {"Gemm", gemm},
    {"MatMul", [](Call& c) -> Results { return matrix_multiply(c[0], c[1]); }},
};

}  // namespace

Translations gemm_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
