// The reducing nodes.
#include <algorithm>

#include "api/subgraph.h"
#include "graph/primitives/reduce.h"

using namespace weebill;
using namespace weebill::graph;

namespace {

template <class Axis>
Status reduce(xnn_subgraph_t subgraph, xnn_reduce_operator type, size_t count, const Axis* axes, ValueId input_id,
              ValueId output_id, uint32_t flags, Clamp clamp = {}) {
  WEEBILL_TRY(require_axes("reduction_axes", count, axes));
  WEEBILL_TRY(require_nonzero("num_reduction_axes", count));
  if (type != xnn_reduce_sum && type != xnn_reduce_mean)
    return invalid("reduce_operator_type is %d, which is neither sum nor mean", type);
  ReduceAttributes attributes{
      {count, {}}, static_cast<Reduction>(type), static_cast<uint16_t>(flags & XNN_FLAG_KEEP_DIMS)};
  std::copy_n(axes, count, attributes.axes.axes);
  return define(subgraph, graph::kReduce, attributes, {input_id}, {output_id}, clamp);
}

constexpr int64_t kPooledAxes[] = {-2, -3};

}  // namespace

xnn_status xnn_define_static_reduce(xnn_subgraph_t subgraph, xnn_reduce_operator reduce_operator_type,
                                    size_t num_reduction_axes, const size_t* reduction_axes, uint32_t input_id,
                                    uint32_t output_id, uint32_t flags) {
  return reduce(subgraph, reduce_operator_type, num_reduction_axes, reduction_axes, input_id, output_id, flags);
}

xnn_status xnn_define_static_reduce_v2(xnn_subgraph_t subgraph, xnn_reduce_operator reduce_operator_type,
                                       size_t num_reduction_axes, const int64_t* reduction_axes, uint32_t input_id,
                                       uint32_t output_id, uint32_t flags) {
  return reduce(subgraph, reduce_operator_type, num_reduction_axes, reduction_axes, input_id, output_id, flags);
}

xnn_status xnn_define_static_mean(xnn_subgraph_t subgraph, size_t num_reduction_axes, const size_t* reduction_axes,
                                  uint32_t input_id, uint32_t output_id, uint32_t flags) {
  return reduce(subgraph, xnn_reduce_mean, num_reduction_axes, reduction_axes, input_id, output_id, flags);
}

xnn_status xnn_define_global_average_pooling_1d(xnn_subgraph_t subgraph, float output_min, float output_max,
                                                uint32_t input_id, uint32_t output_id, uint32_t flags) {
  return reduce(subgraph, xnn_reduce_mean, 1, kPooledAxes, input_id, output_id, flags, {output_min, output_max});
}

xnn_status xnn_define_global_average_pooling_2d(xnn_subgraph_t subgraph, float output_min, float output_max,
                                                uint32_t input_id, uint32_t output_id, uint32_t flags) {
  return reduce(subgraph, xnn_reduce_mean, 2, kPooledAxes, input_id, output_id, flags, {output_min, output_max});
}

xnn_status xnn_define_global_sum_pooling_1d(xnn_subgraph_t subgraph, float output_min, float output_max,
                                            uint32_t input_id, uint32_t output_id, uint32_t flags) {
  return reduce(subgraph, xnn_reduce_sum, 1, kPooledAxes, input_id, output_id, flags, {output_min, output_max});
}

xnn_status xnn_define_global_sum_pooling_2d(xnn_subgraph_t subgraph, float output_min, float output_max,
                                            uint32_t input_id, uint32_t output_id, uint32_t flags) {
  return reduce(subgraph, xnn_reduce_sum, 2, kPooledAxes, input_id, output_id, flags, {output_min, output_max});
}
