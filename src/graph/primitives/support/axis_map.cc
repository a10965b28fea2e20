#include "graph/primitives/support/axis_map.h"

namespace weebill::graph {

Status AxisMap::join_neighbours() {
  const size_t bytes = shape_.product(rank_, shape_.rank) * element_bytes_;
  row_.truncate(0);
  for (size_t index = 0; rank_ != 0 && index < shape_[rank_ - 1]; ++index) {
    const size_t offset = offsets_[tables_[rank_ - 1] + index];
    if (index != 0 && offset == (row_.back().offset == kOutside ? kOutside : row_.back().offset + row_.back().bytes)) {
      row_.back().bytes += bytes;
    } else {
      WEEBILL_TRY(row_.push({offset, bytes}));
    }
  }
  return kSuccess;
}

void AxisMap::run(const void* input, const void* fill, void* output, const Threads& threads) const {
  const size_t run_bytes = shape_.product(rank_, shape_.rank) * element_bytes_;
  if (rank_ == 0) return copy_bytes(output, input, run_bytes);
  const size_t width = shape_[rank_ - 1];
  threads.for_ranges(shape_.product(0, rank_ - 1), 2 * row_.size() + width * run_bytes / 16, [&](Range rows) {
    std::byte* target = at(output, rows.begin * width * run_bytes);
    for (size_t row = rows.begin; row < rows.end; ++row) {
      size_t base = 0;
      for (size_t axis = rank_ - 1, rest = row; axis-- > 0 && base != kOutside; rest /= shape_[axis]) {
        const size_t offset = offsets_[tables_[axis] + rest % shape_[axis]];
        base = offset == kOutside ? offset : base + offset;
      }
      for (const auto [offset, bytes] : row_) {
        if (base != kOutside && offset != kOutside) {
          copy_bytes(target, at(input, base + offset), bytes);
        } else {
          for (size_t byte = 0; byte < bytes; byte += element_bytes_) copy_bytes(target + byte, fill, element_bytes_);
        }
        target += bytes;
      }
    }
  });
}

}  // namespace weebill::graph
