#include "operators/move/move.h"

#include <algorithm>

#include "operators/validation.h"
#include "operators/window.h"

namespace weebill {
namespace {

Status require_rank(size_t num_dims, size_t max_rank, Status otherwise) {
  if (num_dims >= 1 && num_dims <= max_rank) return kSuccess;
  return fail(otherwise, "num_dims is %zu, and must be from 1 to %zu", num_dims, max_rank);
}

Status require_multiple(const char* name, size_t value, const char* divisor_name, size_t divisor) {
  if (value % divisor == 0) return kSuccess;
  return invalid("%s is %zu, not a multiple of %s, %zu", name, value, divisor_name, divisor);
}

Status require_rows_addressable(size_t rows, size_t input_stride, size_t output_stride, size_t element_bytes) {
  WEEBILL_TRY(require_addressable("the input", {rows, input_stride, element_bytes}));
  return require_addressable("the output", {rows, output_stride, element_bytes});
}

}  // namespace

Status Copy::reshape(size_t batch_size, size_t channels, size_t input_stride, size_t output_stride) {
  if (batch_size != 0) {
    WEEBILL_TRY(require_stride("input_stride", input_stride, channels));
    WEEBILL_TRY(require_stride("output_stride", output_stride, channels));
    WEEBILL_TRY(require_rows_addressable(batch_size, input_stride, output_stride, element_bytes()));
  }
  const MoveAxis axes[] = {{batch_size, input_stride, output_stride}, {channels, 1, 1}};
  plan(axes);
  return kSuccess;
}

Status Transpose::reshape(size_t num_dims, const size_t* input_shape, const size_t* output_perm) {
  WEEBILL_TRY(require_rank(num_dims, max_rank(), xnn_status_invalid_parameter));
  WEEBILL_TRY(require_pointer("input_shape", input_shape));
  WEEBILL_TRY(require_pointer("output_perm", output_perm));
  bool taken[kMaxRank] = {};
  for (size_t axis = 0; axis < num_dims; ++axis) {
    const size_t source = output_perm[axis];
    if (source >= num_dims) return invalid("output_perm[%zu] is %zu, and there are %zu axes", axis, source, num_dims);
    if (taken[source]) return invalid("output_perm[%zu] is %zu, which comes twice", axis, source);
    taken[source] = true;
  }
  return plan_transpose({input_shape, num_dims}, output_perm);
}

Status Slice::reshape(size_t num_dims, const size_t* input_shape, const size_t* offsets, const size_t* sizes) {
  WEEBILL_TRY(require_rank(num_dims, max_rank(), xnn_status_unsupported_parameter));
  WEEBILL_TRY(require_pointer("input_shape", input_shape));
  WEEBILL_TRY(require_pointer("offsets", offsets));
  WEEBILL_TRY(require_pointer("sizes", sizes));
  size_t strides[kMaxRank];
  WEEBILL_TRY(dense_strides({input_shape, num_dims}, strides));

  MoveAxis axes[kMaxRank];
  size_t input_offset = 0;
  size_t output_stride = 1;
  for (size_t axis = num_dims; axis-- > 0;) {
    const size_t length = input_shape[axis];
    const size_t offset = offsets[axis];
    if (offset >= std::max<size_t>(length, 1) || sizes[axis] > length - offset) {
      return fail(xnn_status_unsupported_parameter, "offsets[%zu] is %zu and sizes[%zu] is %zu, on an axis of %zu",
                  axis, offset, axis, sizes[axis], length);
    }
    axes[axis] = {sizes[axis] == 0 ? length - offset : sizes[axis], strides[axis], output_stride};
    input_offset += offset * strides[axis];
    output_stride *= axes[axis].count;
  }
  plan({axes, num_dims}, input_offset);
  return kSuccess;
}

Status ChannelShuffle::create(size_t element_bytes, size_t groups, size_t group_channels, size_t input_stride,
                              size_t output_stride) {
  if (groups < 2) return invalid("groups is %zu, and must be at least 2", groups);
  WEEBILL_TRY(require_nonzero("group_channels", group_channels));
  WEEBILL_TRY(require_addressable("a row", {groups, group_channels, element_bytes}));
  WEEBILL_TRY(require_stride("input_stride", input_stride, groups * group_channels));
  WEEBILL_TRY(require_stride("output_stride", output_stride, groups * group_channels));
  groups_ = groups;
  group_channels_ = group_channels;
  input_stride_ = input_stride;
  output_stride_ = output_stride;
  return StridedMove::create(element_bytes);
}

Status ChannelShuffle::reshape(size_t batch_size) {
  WEEBILL_TRY(require_rows_addressable(batch_size, input_stride_, output_stride_, element_bytes()));
  const MoveAxis axes[] = {
      {batch_size, input_stride_, output_stride_}, {group_channels_, 1, groups_}, {groups_, group_channels_, 1}};
  plan(axes);
  return kSuccess;
}

Status BlockMove::create(size_t element_bytes, Direction direction, uint32_t block_size) {
  if (block_size < 2) return invalid("block_size is %u, and must be at least 2", block_size);
  direction_ = direction;
  block_ = block_size;
  return StridedMove::create(element_bytes);
}

Status BlockMove::reshape(size_t batch_size, size_t height, size_t width, size_t channels, size_t* height_out,
                          size_t* width_out, size_t* channels_out) {
  WEEBILL_TRY(require_nonzero("input_height", height));
  WEEBILL_TRY(require_nonzero("input_width", width));
  WEEBILL_TRY(require_nonzero("input_channels", channels));
  WEEBILL_TRY(require_addressable("an image", {height, width, channels, element_bytes()}));
  static constexpr size_t kSwapMiddle[] = {0, 1, 3, 2, 4, 5};
  static constexpr size_t kPlanesToPixels[] = {0, 4, 1, 5, 2, 3};
  const size_t area = block_ * block_;

  if (direction_ == Direction::kSpaceToDepth) {
    WEEBILL_TRY(require_multiple("input_height", height, "block_size", block_));
    WEEBILL_TRY(require_multiple("input_width", width, "block_size", block_));
    const size_t shape[] = {batch_size, height / block_, block_, width / block_, block_, channels};
    WEEBILL_TRY(plan_transpose(shape, kSwapMiddle));
    report_output_size(height / block_, width / block_, height_out, width_out);
    if (channels_out != nullptr) *channels_out = channels * area;
    return kSuccess;
  }

  WEEBILL_TRY(require_multiple("input_channels", channels, "block_size squared", area));
  const size_t pixels[] = {batch_size, height, width, block_, block_, channels / area};
  const size_t planes[] = {batch_size, block_, block_, channels / area, height, width};
  WEEBILL_TRY(direction_ == Direction::kDepthToSpace ? plan_transpose(pixels, kSwapMiddle)
                                                     : plan_transpose(planes, kPlanesToPixels));
  report_output_size(height * block_, width * block_, height_out, width_out);
  if (channels_out != nullptr) *channels_out = channels / area;
  return kSuccess;
}

}  // namespace weebill
