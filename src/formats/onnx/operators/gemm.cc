// The products of matrices, and Det.
#include "builder/control_flow.h"
#include "builder/einsum.h"
#include "builder/indexing.h"
#include "formats/onnx/operators/operators.h"
#include "graph/primitives/top_k.h"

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
  if (c.opset < 7) c.ignore({"broadcast"});
  if (!a.type().is_real() && (alpha != std::trunc(alpha) || beta != std::trunc(beta)))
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

/// It reads only the matrices that some row has chosen, and each of them once.
Results grouped_product(Call& c) {
  const Tensor x = ensure_rank(c[0], 2);
  const Tensor weights = ensure_rank(c[1], 3);
  const Tensor choices = ensure_size(ensure_rank(cast(c[2], Element::kInt64), 2), 0, size_of(x, 0));
  const bool is_transposed = c.flag("transB");
  const Tensor width = size_of(weights, is_transposed ? 1 : 2);
  const Tensor listed = flatten(choices, {});
  const Tensor used = gather(listed, Distinct(expand_dims(listed, {1}), true).firsts);
  const Tensor none = filled(concatenate({c.builder.list({0}), width}), 0, x.element());
  const Tensor sorted = repeat(size_of(used, 0), {}, {none}, [&](Tensor number, const Tensors& done) {
    const Tensor group = gather(used, number);
    const Tensor rows = gather(x, nonzero_places(equal(listed, group)) / size_of(choices, 1));
    return Iteration{{concatenate({done[0], fully_connect(rows, gather(weights, group), {}, !is_transposed)})}};
  })[0];
  const Tensor y = gather(sorted, reshape(inverse_order(sorting_order(listed)), shape_of(choices)));
  return c[3] ? y + gather(ensure_shape(c[3], concatenate({size_of(weights, 0), width})), choices) : y;
}

/// By Gauss's elimination, with the largest pivot of each column.
Results determinant(Call& c) {
  const Tensor order = size_of(c[0], -1);
  const Tensor matrices = flatten(cast(ensure_size(c[0], -2, order), Element::kDouble), {-2, -1});
  const Tensor places = count_to(order);
  const Tensor ones = filled(size_of(matrices, 0), 1, Element::kDouble);
  const LoopBody eliminate = [&](Tensor step, const Tensors& carried) {
    const Tensor candidates = where(less(places, step), -1, unary(xnn_unary_abs, gather(carried[0], step, 2)));
    const Tensor best = apply(graph::kArgExtreme, {1, 1, 0}, {candidates}, Type{Element::kInt64});
    const Tensor sources = where(equal(places, step), best, where(equal(places, best), step, places));
    const Tensor swapped = apply(graph::kGather, {1, 1}, {carried[0], sources});
    const Tensor column = gather(swapped, step, 2);
    const Tensor pivot = expand_dims(gather(column, step, 1), {1});
    const Tensor factors = where(less(equal(pivot, 0), less(step, places)), column / pivot, 0);
    return Iteration{{swapped - expand_dims(factors, {2}) * expand_dims(gather(swapped, step, 1), {1}),
                      carried[1] * squeeze(where(equal(best, step), pivot, 0 - pivot), {1})}};
  };
  const Tensor products = order.number() == 0 ? ones : repeat(order, {}, {matrices, ones}, eliminate)[1];
  return cast(reshape(products, slice(shape_of(c[0]), 0, 0, -2)), c[0].element());
}

constexpr Translation kTranslations[] = {
    {"Det", determinant},
    {"Einsum",
     [](Call& c) -> Results {
       const auto& strings = c.required("equation").strings;
       return einsum(strings.empty() ? "" : strings[0], c.inputs);
     }},
    {"Gemm", gemm},
    {"GroupedMatMul", grouped_product},
    {"MatMul", [](Call& c) -> Results { return matrix_multiply(c[0], c[1]); }},
};

}  // namespace

Translations gemm_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
