#include "graph/primitives/support/plain_matrices.h"

#include <algorithm>
#include <numeric>
#include <type_traits>

namespace weebill::graph {
namespace {

/// An integer T is unsigned, since a sum that wraps has the same bits whatever the sign.
template <class T>
void multiply_row(const PlainMatrices& m, const void* a_row, const void* b_matrix, void* output_row) {
  using Wide = std::common_type_t<T, unsigned>;
  const T* a = at<T>(a_row);
  const T* b = at<T>(b_matrix);
  T* __restrict output = at<T>(output_row);
  if (m.transposes_b) {
    for (size_t n = 0; n < m.columns; ++n) {
      Wide sum = 0;
      for (size_t k = 0; k < m.depth; ++k) sum += Wide{a[k]} * b[n * m.depth + k];
      output[n] = static_cast<T>(sum);
    }
    return;
  }
  const size_t columns = m.columns;
  std::fill_n(output, columns, T{0});
  for (size_t k = 0; k < m.depth; ++k, b += columns) {
    const Wide factor = a[k];
    for (size_t n = 0; n < columns; ++n) output[n] = static_cast<T>(output[n] + factor * b[n]);
  }
}

}  // namespace

void PlainMatrices::multiply(const void* a, const void* b, void* output, const Threads& threads) const {
  const size_t element_bytes = facts(element).bits / 8;
  const auto kernel = element == Element::kDouble ? multiply_row<double>
                      : element_bytes == 1        ? multiply_row<uint8_t>
                      : element_bytes == 2        ? multiply_row<uint16_t>
                      : element_bytes == 4        ? multiply_row<uint32_t>
                                                  : multiply_row<uint64_t>;
  Shape batch;
  (void)broadcast(a_batch, b_batch, batch);
  threads.for_ranges(batch.elements() * rows, depth * columns / 2 + 20, [&](Range some) {
    for (size_t row = some.begin; row < some.end; ++row) {
      const size_t a_row = broadcast_index(a_batch, batch, row / rows) * rows + row % rows;
      kernel(*this, at(a, a_row * depth * element_bytes),
             at(b, broadcast_index(b_batch, batch, row / rows) * depth * columns * element_bytes),
             at(output, row * columns * element_bytes));
    }
  });
}

}  // namespace weebill::graph
