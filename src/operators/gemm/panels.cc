#include "operators/gemm/panels.h"

#include <cmath>
#include <span>

namespace weebill {
namespace {

/// The time that one row takes in one panel, in multiply-adds.
float row_cost(const TileShape& shape, size_t depth) {
  constexpr float kLoadCost = 0.25F;
  constexpr float kEpilogueCost = 1;
  const float vectors = shape.vectors;
  const float loads = 1 + vectors / static_cast<float>(shape.max_rows);
  return static_cast<float>(divide_up(depth, shape.group)) * (vectors + kLoadCost * loads) + kEpilogueCost * vectors;
}

}  // namespace

Panels Panels::choose(const GemmKernels& kernels, size_t columns, size_t depth, size_t whole_depth) {
  // A last panel of another shape takes a pass of its own over the inputs.
  constexpr float kMixingCost = 1.15F;
  TileShape sized[kMaxTileShapes];
  size_t listed = 0;
  for (; listed < kMaxTileShapes && kernels.shapes[listed].kernels[0] != nullptr; ++listed) {
    sized[listed] = kernels.shapes[listed];
    if (kernels.size_tile != nullptr) kernels.size_tile(sized[listed]);
  }
  const std::span shapes(sized, listed);
  Panels best{};
  float least_cost = INFINITY;
  for (const TileShape& main : shapes) {
    if (whole_depth % main.group != 0) continue;
    const size_t count = divide_up(columns, main.columns);
    const size_t rest = columns - (count - 1) * main.columns;
    for (const TileShape& last : shapes) {
      if (last.columns < rest || last.columns > main.columns || whole_depth % last.group != 0) continue;
      const float cost = static_cast<float>(count - 1) * row_cost(main, depth) +
                         row_cost(last, depth) * (&last == &main ? 1 : kMixingCost);
      if (cost < least_cost) {
        least_cost = cost;
        best = {main, last, &last != &main, count, columns};
      }
    }
  }
  return best;
}

}  // namespace weebill
