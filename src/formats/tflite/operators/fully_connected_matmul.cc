#include "formats/tflite/call.h"
#include "graph/primitives/matrix_multiply.h"

namespace weebill::formats::tflite {
namespace {

Results fully_connected(Call& c) {
  const auto& options = c.fused<schema::FullyConnected>();
  if (options.weights_format() != 0) unsupported("its weights are shuffled");
  if (count_of(options.quant_spec()) != 0) unsupported("it has a quant_spec");
  // Without a depth, the number of elements can't tell the number of rows.
  const bool is_empty = c.stored(1).shape().size(1) == 0;
  return apply(graph::kFullyConnected, {false, !options.keeps_dims() && !is_empty},
               {is_empty && !options.keeps_dims() ? flatten(c[0], {-1}) : c[0], c.weights(1, 0), c.bias(2, 0, 1)});
}

Results batch_product(Call& c) {
  const auto& options = c.options<schema::BatchMatMul>();
  // INT32 gets the sums of the products of the stored numbers, without their scales or zero points.
  const bool is_exact = c.outputs[0].element == Element::kInt32 && c.stored(0).element() == Element::kInt8;
  const Tensor a = is_exact ? with_zero_point(c.stored(0), 0) : c[0];
  const Tensor b = is_exact ? with_zero_point(c.stored(1), 0) : c.weights(1, 0);
  if (a.shape().has_rank(1) || b.shape().has_rank(1)) refuse("an input is a vector, and no matrix");
  return matrix_multiply(options.transposes_a() ? transpose_matrices(a) : a,
                         options.transposes_b() ? transpose_matrices(b) : b);
}

}  // namespace

Translations fully_connected_and_matmul_operators() {
  static constexpr Translation kRows[] = {
      {"BATCH_MATMUL", {1, 5}, batch_product},
      {"FULLY_CONNECTED", {1, 17}, fully_connected},
  };
  return kRows;
}

}  // namespace weebill::formats::tflite
