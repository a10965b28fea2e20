#include "graph/primitives/support/sliding_window.h"

namespace weebill::graph {

Status slide(RankedNode node, Window window, uint32_t flags, size_t channels) {
  const Shape& input = node.input().shape;
  // Operators refuse an empty image, so a line of its padding stands in for it.
  const auto length = [](size_t size, uint32_t& before, uint32_t& after) -> size_t {
    if (size != 0 || (before | after) == 0) return size;
    --(before != 0 ? before : after);
    return 1;
  };
  const size_t height = length(input[1], window.pad_top, window.pad_bottom);
  const size_t width = length(input[2], window.pad_left, window.pad_right);
  WindowAxis rows{};
  rows.output = kUnknown;
  WindowAxis columns = rows;
  if (height != kUnknown && width != kUnknown) WEEBILL_TRY(window.slide(flags, height, width, rows, columns));
  node.output().shape = {input[0], rows.output, columns.output, channels};
  return kSuccess;
}

}  // namespace weebill::graph
