#include "operators/move/strided_move.h"

#include <algorithm>
#include <cstring>

#include "base/checked_size.h"
#include "dispatch/families.h"
#include "operators/validation.h"

namespace weebill {
namespace {

constexpr size_t kElement = kMaxRank;
constexpr size_t kColumns = kElement - 1;
constexpr size_t kRows = kElement - 2;
constexpr size_t kPlanes = kElement - 3;

constexpr size_t kBytesPerCycle = 16;

/// Whether stepping along `outer` just goes on where `inner` ends, on both sides.
bool continues(const MoveAxis& outer, const MoveAxis& inner) {
  return outer.input_stride == inner.count * inner.input_stride &&
         outer.output_stride == inner.count * inner.output_stride;
}

/// The fewest steps that are worth giving to a task: enough to span a cache line on both sides.
size_t grain(const MoveAxis& axis) {
  return divide_up(kCacheLineBytes, std::max<size_t>(std::min(axis.input_stride, axis.output_stride), 1));
}

}  // namespace

Status StridedMove::create(size_t element_bytes) {
  kernels_ = &families::kMove.best();
  element_bytes_ = element_bytes;
  return kSuccess;
}

Status StridedMove::dense_strides(std::span<const size_t> shape, size_t* strides) const {
  const bool empty = std::ranges::count(shape, size_t{0}) != 0;
  CheckedSize stride = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = stride.value();
    stride = stride * shape[axis];
    if (!empty && !(stride * element_bytes_).fits()) {
      return invalid("the size of the input overflows at a dimension of %zu", shape[axis]);
    }
  }
  return kSuccess;
}

Status StridedMove::plan_transpose(std::span<const size_t> shape, const size_t* order) {
  size_t strides[kMaxRank];
  WEEBILL_TRY(dense_strides(shape, strides));
  MoveAxis axes[kMaxRank];
  size_t output_stride = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    axes[axis] = {shape[order[axis]], strides[order[axis]], output_stride};
    output_stride *= axes[axis].count;
  }
  plan({axes, shape.size()});
  return kSuccess;
}

void StridedMove::plan(std::span<const MoveAxis> axes, size_t input_offset) {
  input_offset_ = input_offset * element_bytes_;
  bytes_ = element_bytes_;
  axes_.fill({1, 0, 0});
  axes_[kElement] = {element_bytes_, 1, 1};
  size_t outermost = kElement;
  for (size_t index = axes.size(); index-- > 0;) {
    const MoveAxis axis = {axes[index].count, axes[index].input_stride * element_bytes_,
                           axes[index].output_stride * element_bytes_};
    bytes_ *= axis.count;
    if (axis.count == 1) continue;
    if (continues(axis, axes_[outermost])) {
      axes_[outermost].count *= axis.count;
    } else {
      axes_[--outermost] = axis;
    }
  }

  // Small elements share cache lines, so the axis along which the input is dense must be one of the kernel's too.
  kernel_ = kernels_->copy;
  const size_t element = axes_[kElement].count;
  if (element >= kCacheLineBytes) return;
  for (size_t axis = outermost; axis < kColumns; ++axis) {
    if (axes_[axis].input_stride != element) continue;
    for (size_t inner = axis; inner < kRows; ++inner) std::swap(axes_[inner], axes_[inner + 1]);
    if (element <= sizeof(uint64_t) && (element & (element - 1)) == 0 && axes_[kColumns].output_stride == element) {
      kernel_ = kernels_->transpose;
    }
    return;
  }
}

Status StridedMove::setup(const void* input, void* output) {
  WEEBILL_TRY(require_pointer("input", input));
  WEEBILL_TRY(require_pointer("output", output));
  input_ = at(input, input_offset_);
  output_ = at(output);
  return kSuccess;
}

void StridedMove::move(const Axes& axes, const std::byte* input, std::byte* output) const {
  const MoveBlock block = {axes[kPlanes], axes[kRows], axes[kColumns], axes[kElement].count};
  size_t indices[kPlanes] = {};
  while (true) {
    kernel_(block, input, output);
    size_t axis = kPlanes;
    for (; axis != 0 && indices[axis - 1] + 1 == axes[axis - 1].count; --axis) {
      input -= indices[axis - 1] * axes[axis - 1].input_stride;
      output -= indices[axis - 1] * axes[axis - 1].output_stride;
      indices[axis - 1] = 0;
    }
    if (axis == 0) break;
    ++indices[axis - 1];
    input += axes[axis - 1].input_stride;
    output += axes[axis - 1].output_stride;
  }
}

void StridedMove::run(const Threads& threads) const {
  const size_t wanted = threads.tasks_for(bytes_ / kBytesPerCycle);
  // No move computes, so none needs the kernels' floating-point mode.
  if (wanted == 1 && axes_[kElement].count == bytes_) return static_cast<void>(std::memmove(output_, input_, bytes_));
  if (wanted == 1) return move(axes_, input_, output_);
  // Cut the outermost axis that gives enough parts, or else the one that gives most.
  size_t cut = 0;
  size_t grains = 1;
  for (size_t axis = 0; axis < axes_.size() && grains < wanted; ++axis) {
    if (const size_t count = axes_[axis].count / grain(axes_[axis]); count > grains) {
      cut = axis;
      grains = count;
    }
  }
  const size_t tasks = std::min(wanted, grains);
  threads.for_each(tasks, [&](size_t task) {
    const MoveAxis& axis = axes_[cut];
    const Range part = even_part(grains, tasks, task);
    const size_t begin = part.begin * grain(axis);
    Axes axes = axes_;
    axes[cut].count = task + 1 == tasks ? axis.count - begin : part.size() * grain(axis);
    move(axes, input_ + begin * axis.input_stride, output_ + begin * axis.output_stride);
  });
}

}  // namespace weebill
