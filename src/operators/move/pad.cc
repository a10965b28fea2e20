#include "operators/move/pad.h"

#include <algorithm>
#include <cstring>

#include "base/checked_size.h"
#include "dispatch/families.h"
#include "operators/validation.h"

namespace weebill {
namespace {

/// Threads share out whole rows, so a row this long takes in no further axis.
constexpr size_t kLongRowBytes = 8192;
constexpr size_t kBytesPerCycle = 16;
constexpr size_t kCyclesPerRow = 4;

}  // namespace

Status ConstantPad::create(size_t element_bytes, const void* padding_value) {
  WEEBILL_TRY(require_pointer("padding_value", padding_value));
  kernels_ = &families::kMove.best();
  element_bytes_ = element_bytes;
  for (size_t offset = 0; offset < sizeof(fill_); offset += element_bytes) {
    std::memcpy(at(&fill_, offset), padding_value, element_bytes);
  }
  return kSuccess;
}

Status ConstantPad::reshape(size_t num_dims, const size_t* input_shape, const size_t* pre_padding,
                            const size_t* post_padding) {
  if (num_dims > max_rank()) {
    return fail(xnn_status_unsupported_parameter, "num_dims is %zu, more than %zu", num_dims, max_rank());
  }
  if (num_dims != 0) {
    WEEBILL_TRY(require_pointer("input_shape", input_shape));
    WEEBILL_TRY(require_pointer("pre_padding", pre_padding));
    WEEBILL_TRY(require_pointer("post_padding", post_padding));
  }

  CheckedSize bytes = element_bytes_;
  input_is_empty_ = false;
  axes_[0] = {0, element_bytes_, 0};
  axes_[1] = {0, 1, 0};
  size_t last = 0;
  for (size_t index = num_dims; index-- > 0;) {
    const Axis axis = {pre_padding[index], input_shape[index], post_padding[index]};
    bytes = bytes * (CheckedSize(axis.before) + axis.inside + axis.after);
    if (!bytes.fits()) {
      return invalid("the size of the output overflows at input_shape[%zu] of %zu, padded by %zu and %zu", index,
                     axis.inside, axis.before, axis.after);
    }
    input_is_empty_ |= axis.inside == 0;
    if (axis.inside == 1 && axis.length() == 1) continue;
    const Axis inner = axes_[last];
    if (inner.length() == inner.inside && (last != 0 || inner.inside < kLongRowBytes)) {
      axes_[last] = {axis.before * inner.inside, axis.inside * inner.inside, axis.after * inner.inside};
    } else {
      axes_[++last] = axis;
    }
  }
  rank_ = std::max<size_t>(last + 1, 2);
  rows_ = bytes.value() == 0 ? 0 : bytes.value() / axes_[0].length();
  return kSuccess;
}

Status ConstantPad::setup(const void* input, void* output) {
  if (!input_is_empty_) WEEBILL_TRY(require_pointer("input", input));
  WEEBILL_TRY(require_pointer("output", output));
  input_ = input;
  output_ = output;
  return kSuccess;
}

void ConstantPad::pad_rows(Range rows) const {
  const Axis& row = axes_[0];
  const Axis& column = axes_[1];
  for (size_t first = rows.begin, count = 0; first < rows.end; first += count) {
    // Take the rows up to the next edge of the input or the output, which are all alike.
    const size_t position = first % column.length();
    const size_t inside_end = column.before + column.inside;
    const size_t edge = position < column.before ? column.before : position < inside_end ? inside_end : column.length();
    count = std::min(edge - position, rows.end - first);

    bool inside = true;
    size_t input_offset = 0;
    for (size_t axis = 1, rest = first, stride = row.inside; axis < rank_; ++axis) {
      const size_t index = rest % axes_[axis].length() - axes_[axis].before;  // Wraps round in the padding before.
      inside &= index < axes_[axis].inside;
      input_offset += index * stride;
      stride *= axes_[axis].inside;
      rest /= axes_[axis].length();
    }
    void* target = at(output_, first * row.length());
    if (inside) {
      kernels_->pad({row.before, row.inside, row.after, fill_}, count, at(input_, input_offset), target);
    } else {
      kernels_->pad({count * row.length(), 0, 0, fill_}, 1, nullptr, target);
    }
  }
}

void ConstantPad::run(const Threads& threads) const {
  threads.for_ranges(rows_, kCyclesPerRow + axes_[0].length() / kBytesPerCycle, [&](Range rows) { pad_rows(rows); });
}

}  // namespace weebill
