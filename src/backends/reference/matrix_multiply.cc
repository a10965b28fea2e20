#include "graph/primitives/matrix_multiply.h"

#include "backends/reference/places.h"
#include "backends/reference/products.h"
#include "graph/primitives/support/gemm_operands.h"

namespace weebill::backends::reference {

namespace {

/// Where the numbers of a matrix product lie.
struct MatrixLayout {
  size_t rows = 1;
  size_t depth;
  size_t columns;
  bool has_depth_last;
  /// For each matrix of the output, which of each operand's it is made from.
  Indices left = {0};
  Indices right = {0};

  MatrixLayout(const Shape& filter, bool is_depth_last)
      : depth(filter.from_end(is_depth_last ? 0 : 1)),
        columns(filter.from_end(is_depth_last ? 1 : 0)),
        has_depth_last(is_depth_last) {}

  size_t stride() const { return has_depth_last ? 1 : columns; }

  /// Calls visit(output, first of its row, first of its column).
  template <class Visit>
  void for_each_output(Visit visit) const {
    for (size_t output = 0, count = left.size() * rows * columns; output < count; ++output) {
      const size_t matrix = output / columns / rows;
      visit(output, (left[matrix] * rows + output / columns % rows) * depth,
            right[matrix] * depth * columns + output % columns * (has_depth_last ? depth : 1));
    }
  }

  void multiply(Products& products) const {
    for_each_output(
        [&](size_t output, size_t row, size_t column) { products.add(output, row, column, depth, stride()); });
    products.give(depth);
  }
};

void multiply_integers(const Call& node, const MatrixLayout& layout) {
  const Integers a = node.integers(0);
  const Integers b = node.integers(1);
  Integers sums(node.output().shape.elements());
  layout.for_each_output([&](size_t output, size_t row, size_t column) {
    for (size_t k = 0; k < layout.depth; ++k)
      sums[output] = plus(sums[output], times(a[row + k], b[column + k * layout.stride()]));
  });
  node.give_exactly(sums);
}

}  // namespace

template <>
void formula<kFullyConnected>(Call& node) {
  MatrixLayout layout(node.input(kFilter).shape, !node.attributes<FullyConnectedAttributes>().is_transposed);
  layout.rows = node.output().shape.elements() / layout.columns;
  Products products(node);
  layout.multiply(products);
}

template <>
void formula<kMatrixMultiply>(Call& node) {
  const Shape& a = node.input().shape;
  const RankedValue b = node.input(kFilter);
  MatrixLayout layout(b.shape, node.attributes<MatrixMultiplyAttributes>().transposes_b || b.shape.rank == 1);
  const Shape batch = node.output().shape.first(std::max(a.batch().rank, b.shape.batch().rank));
  layout.rows = a.from_end(1);
  layout.left = broadcast_positions(a.batch(), batch);
  layout.right = broadcast_positions(b.shape.batch(), batch);
  if (!b.type.is_real() && b.type.scaling == Scaling::kNone) return multiply_integers(node, layout);
  Products products(node);
  // There is a scale for each column of each matrix.
  for (size_t index = 0; b.type.scales != nullptr && index < products.weights.size(); ++index) {
    const size_t first = index / layout.depth / layout.columns * layout.columns;
    const size_t column = (layout.has_depth_last ? index / layout.depth : index) % layout.columns;
    products.weights[index] *= at<float>(b.type.scales)[first + column];
  }
  layout.multiply(products);
}

}  // namespace weebill::backends::reference
