// Subgraphs and their values.
#include "api/subgraph.h"

#include <cmath>

#include "api/life_cycle.h"
#include "common/half.h"

using namespace weebill;
using namespace weebill::graph;

namespace {

struct Datatype {
  xnn_datatype datatype;
  Element element;
  Scaling scaling;
  int32_t lowest_zero_point = 0;
  int32_t highest_zero_point = 0;
};

/// The layouts that are private to XNNPACK hold the same numbers as the plain ones.
constexpr Datatype kDatatypes[] = {
    {xnn_datatype_fp32, Element::kFloat, Scaling::kNone},
    {xnn_datatype_pfp32, Element::kFloat, Scaling::kNone},
    {xnn_datatype_fp16, Element::kHalf, Scaling::kNone},
    {xnn_datatype_bf16, Element::kBFloat16, Scaling::kNone},
    {xnn_datatype_int32, Element::kInt32, Scaling::kNone},
    {xnn_datatype_qint8, Element::kInt8, Scaling::kPerTensor, INT8_MIN, INT8_MAX},
    {xnn_datatype_quint8, Element::kUint8, Scaling::kPerTensor, 0, UINT8_MAX},
    {xnn_datatype_qint32, Element::kInt32, Scaling::kPerTensor},
    {xnn_datatype_qcint8, Element::kInt8, Scaling::kPerChannel, INT8_MIN, INT8_MAX},
    {xnn_datatype_qcint32, Element::kInt32, Scaling::kPerChannel},
    {xnn_datatype_qcint4, Element::kInt4, Scaling::kPerChannel, 0, 15},
    {xnn_datatype_qbint4, Element::kInt4, Scaling::kPerBlock, 0, 15},
    {xnn_datatype_qdint8, Element::kInt8, Scaling::kDynamic},
    {xnn_datatype_qpint8, Element::kInt8, Scaling::kDynamic},
};

/// Fills in what all values have. `value` comes with the scaling that the function is for.
Status describe(xnn_datatype datatype, size_t num_dims, const size_t* dims, Value& value) {
  WEEBILL_TRY(require_axes("dims", num_dims, dims));
  const Datatype* found = std::ranges::find(kDatatypes, datatype, &Datatype::datatype);
  if (found == std::end(kDatatypes) || found->scaling != value.type.scaling) {
    return fail(xnn_status_unsupported_parameter, "datatype is %d, which this function doesn't define", datatype);
  }
  if (value.type.zero_point < found->lowest_zero_point || value.type.zero_point > found->highest_zero_point) {
    return invalid("zero_point is %d, outside %d to %d", value.type.zero_point, found->lowest_zero_point,
                   found->highest_zero_point);
  }
  value.type.element = found->element;
  value.shape = Shape(std::span(dims, num_dims));
  if (!value.shape.is_known() || !value.bytes().fits()) return invalid("the size of the tensor overflows");
  return require_scale("scale", value.type.scale);
}

template <class Scale>
Status describe_scales(const Scale* scales, size_t channel_dim, Value& value) {
  if (channel_dim >= value.shape.settled().rank) {
    return invalid("channel_dim is %zu, outside the %zu dimensions", channel_dim, value.shape.settled().rank);
  }
  WEEBILL_TRY(require_pointer("scale", scales));
  value.type.axis = channel_dim;
  value.type.scales = scales;
  const size_t block_size = value.type.block_size;
  for (size_t index = block_size == 0 ? value.shape.settled()[channel_dim] : value.shape.elements() / block_size;
       index-- > 0;) {
    if constexpr (std::is_same_v<Scale, float>) {
      WEEBILL_TRY(require_scale("a channel's scale", scales[index]));
    } else {
      WEEBILL_TRY(require_scale("a block's scale", to_float(scales[index])));
    }
  }
  return kSuccess;
}

Value scaled(Scaling scaling, int32_t zero_point = 0, float scale = 1) {
  return {{.scaling = scaling, .zero_point = zero_point, .scale = scale}, {}};
}

Status add(xnn_subgraph_t subgraph, Value& value, const void* data, uint32_t external_id, uint32_t flags,
           uint32_t* id_out) {
  WEEBILL_TRY(require_pointer("subgraph", subgraph));
  WEEBILL_TRY(require_pointer("id_out", id_out));
  value.data = const_cast<void*>(data);
  value.is_output = data == nullptr && (flags & XNN_VALUE_FLAG_EXTERNAL_OUTPUT) != 0;
  value.source = data != nullptr                                                ? Source::kConstant
                 : (flags & XNN_VALUE_FLAG_EXTERNAL_INPUT) != 0                 ? Source::kInput
                 : (flags & XNN_VALUE_FLAG_PERSISTENT) != 0 && !value.is_output ? Source::kState
                                                                                : Source::kNode;
  if (external_id == XNN_INVALID_VALUE_ID) return subgraph->graph.add_value(value, *id_out);
  if (external_id >= subgraph->external_value_ids) {
    return invalid("external_id is %u, and the subgraph has %u of them", external_id, subgraph->external_value_ids);
  }
  Graph& graph = subgraph->graph;
  std::swap(graph.values[external_id], value);
  // A value may be defined anew, but the nodes that have been given it must still accept it.
  for (size_t index = 0; index < graph.nodes.size() && value.type.element != Element::kNone; ++index) {
    if (const Status status = graph[index].named(graph[index].check()); status != kSuccess) {
      graph.values[external_id] = value;
      return status;
    }
  }
  *id_out = external_id;
  return kSuccess;
}

}  // namespace

Status weebill::require_axes(const char* name, size_t count, const void* list) {
  if (count > XNN_MAX_TENSOR_DIMS) {
    return fail(xnn_status_unsupported_parameter, "%s has %zu entries, above the limit of %d", name, count,
                XNN_MAX_TENSOR_DIMS);
  }
  return count == 0 ? kSuccess : require_pointer(name, list);
}

Status weebill::define_list(xnn_subgraph_t subgraph, std::span<const int64_t> numbers, ValueId& id) {
  WEEBILL_TRY(require_pointer("subgraph", subgraph));
  WEEBILL_TRY(subgraph->graph.add_constant({Element::kInt64}, {numbers.size()}, id));
  std::ranges::copy(numbers, at<int64_t>(subgraph->graph.values[id].data));
  return kSuccess;
}

const Value* weebill::find_value(xnn_subgraph_t subgraph, uint32_t id) {
  return subgraph != nullptr && id < subgraph->graph.values.size() ? &subgraph->graph.values[id] : nullptr;
}

xnn_status xnn_create_subgraph(uint32_t external_value_ids, uint32_t /*flags*/, xnn_subgraph_t* subgraph_out) {
  WEEBILL_TRY(require_initialized());
  WEEBILL_TRY(require_pointer("subgraph_out", static_cast<const void*>(subgraph_out)));
  Owned<xnn_subgraph> subgraph = make_owned<xnn_subgraph>("a subgraph");
  WEEBILL_TRY(subgraph == nullptr ? xnn_status_out_of_memory : subgraph->graph.values.resize(external_value_ids));
  subgraph->external_value_ids = external_value_ids;
  *subgraph_out = subgraph.release();
  return kSuccess;
}

xnn_status xnn_delete_subgraph(xnn_subgraph_t subgraph) {
  if (subgraph != nullptr) Destroy()(subgraph);
  return kSuccess;
}

xnn_status xnn_define_tensor_value(xnn_subgraph_t subgraph, xnn_datatype datatype, size_t num_dims, const size_t* dims,
                                   const void* data, uint32_t external_id, uint32_t flags, uint32_t* id_out) {
  Value value;
  WEEBILL_TRY(describe(datatype, num_dims, dims, value));
  return add(subgraph, value, data, external_id, flags, id_out);
}

xnn_status xnn_validate_quantized_tensor(xnn_datatype datatype, int32_t zero_point, float scale, size_t num_dims,
                                         const size_t* dims) {
  Value value = scaled(Scaling::kPerTensor, zero_point, scale);
  return describe(datatype, num_dims, dims, value);
}

xnn_status xnn_define_quantized_tensor_value(xnn_subgraph_t subgraph, xnn_datatype datatype, int32_t zero_point,
                                             float scale, size_t num_dims, const size_t* dims, const void* data,
                                             uint32_t external_id, uint32_t flags, uint32_t* id_out) {
  Value value = scaled(Scaling::kPerTensor, zero_point, scale);
  WEEBILL_TRY(describe(datatype, num_dims, dims, value));
  return add(subgraph, value, data, external_id, flags, id_out);
}

xnn_status xnn_validate_channelwise_quantized_tensor(xnn_datatype datatype, int32_t zero_point, const float* scale,
                                                     size_t num_dims, size_t channel_dim, const size_t* dims) {
  Value value = scaled(Scaling::kPerChannel, zero_point);
  WEEBILL_TRY(describe(datatype, num_dims, dims, value));
  return describe_scales(scale, channel_dim, value);
}

xnn_status xnn_define_channelwise_quantized_tensor_value_v2(xnn_subgraph_t subgraph, xnn_datatype datatype,
                                                            int32_t zero_point, const float* scale, size_t num_dims,
                                                            size_t channel_dim, const size_t* dims, const void* data,
                                                            uint32_t external_id, uint32_t flags, uint32_t* id_out) {
  Value value = scaled(Scaling::kPerChannel, zero_point);
  WEEBILL_TRY(describe(datatype, num_dims, dims, value));
  WEEBILL_TRY(describe_scales(scale, channel_dim, value));
  return add(subgraph, value, data, external_id, flags, id_out);
}

xnn_status xnn_define_channelwise_quantized_tensor_value(xnn_subgraph_t subgraph, xnn_datatype datatype,
                                                         const float* scale, size_t num_dims, size_t channel_dim,
                                                         const size_t* dims, const void* data, uint32_t external_id,
                                                         uint32_t flags, uint32_t* id_out) {
  return xnn_define_channelwise_quantized_tensor_value_v2(subgraph, datatype, 0, scale, num_dims, channel_dim, dims,
                                                          data, external_id, flags, id_out);
}

xnn_status xnn_define_blockwise_quantized_tensor_value(xnn_subgraph_t subgraph, xnn_datatype datatype,
                                                       int32_t zero_point, const uint16_t* scale, size_t num_dims,
                                                       size_t channel_dim, size_t block_size, const size_t* dims,
                                                       const void* data, uint32_t external_id, uint32_t flags,
                                                       uint32_t* id_out) {
  Value value = scaled(Scaling::kPerBlock, zero_point);
  WEEBILL_TRY(describe(datatype, num_dims, dims, value));
  if (block_size == 0 || block_size > UINT32_MAX) return invalid("block_size is %zu", block_size);
  value.type.block_size = block_size;
  WEEBILL_TRY(describe_scales(at<BFloat16>(scale), channel_dim, value));
  return add(subgraph, value, data, external_id, flags, id_out);
}

xnn_status xnn_define_dynamically_quantized_tensor_value(xnn_subgraph_t subgraph, xnn_datatype datatype,
                                                         size_t num_dims, size_t num_nonbatch_dims, const size_t* dims,
                                                         uint32_t external_id, uint32_t flags, uint32_t* id_out) {
  Value value = scaled(Scaling::kDynamic);
  WEEBILL_TRY(describe(datatype, num_dims, dims, value));
  if (num_nonbatch_dims > num_dims) {
    return invalid("num_nonbatch_dims is %zu, more than the %zu dimensions", num_nonbatch_dims, num_dims);
  }
  if ((flags & (XNN_VALUE_FLAG_EXTERNAL_INPUT | XNN_VALUE_FLAG_EXTERNAL_OUTPUT)) != 0) {
    return fail(xnn_status_unsupported_parameter, "flags is %#x, and a dynamically quantized value can't be external",
                flags);
  }
  value.type.axis = num_nonbatch_dims;
  return add(subgraph, value, nullptr, external_id, flags, id_out);
}
