// The nodes that move data.
#include <algorithm>
#include <array>

#include "api/subgraph.h"
#include "graph/primitives/concatenate.h"
#include "graph/primitives/depth_to_space.h"
#include "graph/primitives/pad.h"
#include "graph/primitives/reshape.h"
#include "graph/primitives/slice.h"
#include "graph/primitives/transpose.h"

using namespace weebill;
using namespace weebill::graph;

namespace {

template <size_t Count>
Status split(xnn_subgraph_t subgraph, int32_t axis, ValueId input_id, std::array<ValueId, Count> outputs) {
  for (ValueId& id : outputs) {
    const Value* input = find_value(subgraph, input_id);
    if (id == kNoValue && input != nullptr) WEEBILL_TRY(subgraph->graph.add_value({input->type, {}}, id));
  }
  return define(subgraph, kSplit, {axis}, {input_id}, outputs);
}

}  // namespace

xnn_status xnn_define_copy(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id, uint32_t /*flags*/) {
  return define(subgraph, kCopy, {}, {input_id}, {output_id});
}

xnn_status xnn_define_static_reshape(xnn_subgraph_t subgraph, size_t num_dims, const size_t* new_shape,
                                     uint32_t input_id, uint32_t output_id, uint32_t /*flags*/) {
  WEEBILL_TRY(require_axes("new_shape", num_dims, new_shape));
  ReshapeAttributes reshape{num_dims, {}};
  for (size_t axis = 0; axis < num_dims; ++axis) {
    if (new_shape[axis] > PTRDIFF_MAX) return invalid("new_shape[%zu] is %zu, which overflows", axis, new_shape[axis]);
    reshape.sizes[axis] = new_shape[axis] == 0 ? ReshapeAttributes::kRest : static_cast<int64_t>(new_shape[axis]);
  }
  return define(subgraph, kReshape, reshape, {input_id}, {output_id});
}

xnn_status xnn_define_static_expand_dims(xnn_subgraph_t subgraph, size_t num_new_axes, const size_t* new_axes,
                                         uint32_t input_id, uint32_t output_id, uint32_t /*flags*/) {
  WEEBILL_TRY(require_axes("new_axes", num_new_axes, new_axes));
  AxisList list{num_new_axes, {}};
  std::copy_n(new_axes, num_new_axes, list.axes);
  return define(subgraph, kExpandDims, list, {input_id}, {output_id});
}

xnn_status xnn_define_static_transpose(xnn_subgraph_t subgraph, size_t num_dims, const size_t* perm, uint32_t input_id,
                                       uint32_t output_id, uint32_t /*flags*/) {
  WEEBILL_TRY(require_axes("perm", num_dims, perm));
  TransposeAttributes transpose{num_dims, {}};
  std::copy_n(perm, num_dims, transpose.order);
  return define(subgraph, kTranspose, transpose, {input_id}, {output_id});
}

xnn_status xnn_define_static_slice(xnn_subgraph_t subgraph, size_t num_dims, const size_t* offsets, const size_t* sizes,
                                   uint32_t input_id, uint32_t output_id, uint32_t /*flags*/) {
  WEEBILL_TRY(require_axes("offsets", num_dims, offsets));
  WEEBILL_TRY(require_axes("sizes", num_dims, sizes));
  WEEBILL_TRY(require_nonzero("num_dims", num_dims));
  SliceAttributes slice{{num_dims, {}}, SliceAttributes::Bounds::kChecked};
  int64_t starts[XNN_MAX_TENSOR_DIMS];
  int64_t ends[XNN_MAX_TENSOR_DIMS];
  for (size_t axis = 0; axis < num_dims; ++axis) {
    if (!(CheckedSize(offsets[axis]) + sizes[axis]).fits() || offsets[axis] + sizes[axis] >= PTRDIFF_MAX)
      return invalid("the offset and the size of axis %zu overflow", axis);
    slice.axes.axes[axis] = static_cast<int64_t>(axis);
    starts[axis] = static_cast<int64_t>(offsets[axis]);
    // A size of 0 takes the rest of the axis.
    ends[axis] = sizes[axis] == 0 ? INT64_MAX : static_cast<int64_t>(offsets[axis] + sizes[axis]);
  }
  ValueId inputs[3] = {input_id};
  WEEBILL_TRY(define_list(subgraph, {starts, num_dims}, inputs[1]));
  WEEBILL_TRY(define_list(subgraph, {ends, num_dims}, inputs[2]));
  return define(subgraph, kSlice, slice, inputs, {output_id});
}

xnn_status xnn_define_static_constant_pad(xnn_subgraph_t subgraph, const size_t* pre_paddings,
                                          const size_t* post_paddings, float padding_value, uint32_t input_id,
                                          uint32_t output_id, uint32_t /*flags*/) {
  const Value* input = find_value(subgraph, input_id);
  PadAttributes pad{input == nullptr ? 0 : static_cast<uint32_t>(input->shape.least_rank()), padding_value, {}, {}};
  WEEBILL_TRY(require_axes("pre_paddings", pad.rank, pre_paddings));
  WEEBILL_TRY(require_axes("post_paddings", pad.rank, post_paddings));
  std::copy_n(pre_paddings, pad.rank, pad.before);
  std::copy_n(post_paddings, pad.rank, pad.after);
  return define(subgraph, kPad, pad, {input_id}, {output_id});
}

xnn_status xnn_define_depth_to_space_2d(xnn_subgraph_t subgraph, uint32_t block_size, uint32_t input_id,
                                        uint32_t output_id, uint32_t /*flags*/) {
  return define(subgraph, kDepthToSpace, {block_size}, {input_id}, {output_id});
}

xnn_status xnn_define_depth_to_space(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id,
                                     uint32_t block_size, uint32_t /*flags*/) {
  return define(subgraph, kDepthToSpace, {block_size}, {input_id}, {output_id});
}

xnn_status xnn_define_space_to_depth_2d(xnn_subgraph_t subgraph, uint32_t block_size, uint32_t input_id,
                                        uint32_t output_id, uint32_t /*flags*/) {
  return define(subgraph, kSpaceToDepth, {block_size}, {input_id}, {output_id});
}

xnn_status xnn_define_concatenate2(xnn_subgraph_t subgraph, int32_t axis, uint32_t input1_id, uint32_t input2_id,
                                   uint32_t output_id, uint32_t /*flags*/) {
  return define(subgraph, kConcatenate, {axis}, {input1_id, input2_id}, {output_id});
}

xnn_status xnn_define_concatenate3(xnn_subgraph_t subgraph, int32_t axis, uint32_t input1_id, uint32_t input2_id,
                                   uint32_t input3_id, uint32_t output_id, uint32_t /*flags*/) {
  return define(subgraph, kConcatenate, {axis}, {input1_id, input2_id, input3_id}, {output_id});
}

xnn_status xnn_define_concatenate4(xnn_subgraph_t subgraph, int32_t axis, uint32_t input1_id, uint32_t input2_id,
                                   uint32_t input3_id, uint32_t input4_id, uint32_t output_id, uint32_t /*flags*/) {
  return define(subgraph, kConcatenate, {axis}, {input1_id, input2_id, input3_id, input4_id}, {output_id});
}

xnn_status xnn_define_concatenate5(xnn_subgraph_t subgraph, int32_t axis, uint32_t input1_id, uint32_t input2_id,
                                   uint32_t input3_id, uint32_t input4_id, uint32_t input5_id, uint32_t output_id,
                                   uint32_t /*flags*/) {
  return define(subgraph, kConcatenate, {axis}, {input1_id, input2_id, input3_id, input4_id, input5_id}, {output_id});
}

xnn_status xnn_define_even_split2(xnn_subgraph_t subgraph, int32_t split_dim, uint32_t input_id, uint32_t output1_id,
                                  uint32_t output2_id, uint32_t /*flags*/) {
  return split<2>(subgraph, split_dim, input_id, {output1_id, output2_id});
}

xnn_status xnn_define_even_split3(xnn_subgraph_t subgraph, int32_t split_dim, uint32_t input_id, uint32_t output1_id,
                                  uint32_t output2_id, uint32_t output3_id, uint32_t /*flags*/) {
  return split<3>(subgraph, split_dim, input_id, {output1_id, output2_id, output3_id});
}

xnn_status xnn_define_even_split4(xnn_subgraph_t subgraph, int32_t split_dim, uint32_t input_id, uint32_t output1_id,
                                  uint32_t output2_id, uint32_t output3_id, uint32_t output4_id, uint32_t /*flags*/) {
  return split<4>(subgraph, split_dim, input_id, {output1_id, output2_id, output3_id, output4_id});
}
