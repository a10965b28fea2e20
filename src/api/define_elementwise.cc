// The elementwise nodes.
#include "api/subgraph.h"
#include "graph/primitives/binary.h"
#include "graph/primitives/quantize_dynamically.h"
#include "graph/primitives/softmax.h"
#include "graph/primitives/unary.h"

using namespace weebill;
using namespace weebill::graph;

namespace {

Status binary(xnn_subgraph_t subgraph, xnn_binary_operator type, Operands inputs, ValueId output_id, Clamp clamp = {}) {
  if (type == kBinarySwiglu)
    return fail(xnn_status_unsupported_parameter, "type is %d, which is no binary operator", type);
  return define(subgraph, graph::kBinary, type, inputs, {output_id}, clamp);
}

Status unary(xnn_subgraph_t subgraph, const UnaryAttributes& attributes, ValueId input_id, ValueId output_id) {
  const Value* output = find_value(subgraph, output_id);
  if (attributes.operation == xnn_unary_convert && output != nullptr && output->type.scaling == Scaling::kDynamic) {
    return define(subgraph, kQuantizeDynamically, {}, {input_id}, {output_id});
  }
  return define(subgraph, graph::kUnary, attributes, {input_id}, {output_id});
}

}  // namespace

xnn_status xnn_define_unary(xnn_subgraph_t subgraph, xnn_unary_operator type, const xnn_unary_params* params,
                            uint32_t input_id, uint32_t output_id, uint32_t /*flags*/) {
  if (type > xnn_unary_sign)
    return fail(xnn_status_unsupported_parameter, "type is %d, which is no unary operator", type);
  if (type != xnn_unary_clamp && type != xnn_unary_elu && type != xnn_unary_leaky_relu) {
    return unary(subgraph, {type, {}}, input_id, output_id);
  }
  WEEBILL_TRY(require_pointer("params", params));
  // Only a clamp fills the union.
  const Clamp numbers{params->clamp.min, type == xnn_unary_clamp ? params->clamp.max : 0};
  return unary(subgraph, {type, {.clamp = {numbers.min, numbers.max}}}, input_id, output_id);
}

xnn_status xnn_define_binary(xnn_subgraph_t subgraph, xnn_binary_operator type, const xnn_binary_params* params,
                             uint32_t input1_id, uint32_t input2_id, uint32_t output_id, uint32_t /*flags*/) {
  const Clamp clamp = params == nullptr
                          ? Clamp{}
                          : Clamp{static_cast<float>(params->output_min), static_cast<float>(params->output_max)};
  return binary(subgraph, type, {input1_id, input2_id}, output_id, clamp);
}

xnn_status xnn_define_softmax(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id, uint32_t /*flags*/) {
  return define(subgraph, graph::kSoftmax, {}, {input_id}, {output_id});
}

xnn_status xnn_define_clamp(xnn_subgraph_t subgraph, float output_min, float output_max, uint32_t input_id,
                            uint32_t output_id, uint32_t /*flags*/) {
  return unary(subgraph, UnaryAttributes::of({output_min, output_max}), input_id, output_id);
}

xnn_status xnn_define_elu(xnn_subgraph_t subgraph, float alpha, uint32_t input_id, uint32_t output_id,
                          uint32_t /*flags*/) {
  return unary(subgraph, {xnn_unary_elu, {.elu = {alpha}}}, input_id, output_id);
}

xnn_status xnn_define_leaky_relu(xnn_subgraph_t subgraph, float negative_slope, uint32_t input_id, uint32_t output_id,
                                 uint32_t /*flags*/) {
  return unary(subgraph, {xnn_unary_leaky_relu, {.leaky_relu = {negative_slope}}}, input_id, output_id);
}

xnn_status xnn_define_convert(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id, uint32_t /*flags*/) {
  return unary(subgraph, {xnn_unary_convert, {}}, input_id, output_id);
}

xnn_status xnn_define_abs(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id, uint32_t /*flags*/) {
  return unary(subgraph, {xnn_unary_abs, {}}, input_id, output_id);
}

xnn_status xnn_define_bankers_rounding(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id,
                                       uint32_t /*flags*/) {
  return unary(subgraph, {xnn_unary_bankers_rounding, {}}, input_id, output_id);
}

xnn_status xnn_define_ceiling(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id, uint32_t /*flags*/) {
  return unary(subgraph, {xnn_unary_ceiling, {}}, input_id, output_id);
}

xnn_status xnn_define_exp(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id, uint32_t /*flags*/) {
  return unary(subgraph, {xnn_unary_exp, {}}, input_id, output_id);
}

xnn_status xnn_define_floor(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id, uint32_t /*flags*/) {
  return unary(subgraph, {xnn_unary_floor, {}}, input_id, output_id);
}

xnn_status xnn_define_gelu(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id, uint32_t /*flags*/) {
  return unary(subgraph, {xnn_unary_gelu, {}}, input_id, output_id);
}

xnn_status xnn_define_hardswish(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id, uint32_t /*flags*/) {
  return unary(subgraph, {xnn_unary_hardswish, {}}, input_id, output_id);
}

xnn_status xnn_define_log(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id, uint32_t /*flags*/) {
  return unary(subgraph, {xnn_unary_log, {}}, input_id, output_id);
}

xnn_status xnn_define_negate(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id, uint32_t /*flags*/) {
  return unary(subgraph, {xnn_unary_negate, {}}, input_id, output_id);
}

xnn_status xnn_define_sigmoid(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id, uint32_t /*flags*/) {
  return unary(subgraph, {xnn_unary_sigmoid, {}}, input_id, output_id);
}

xnn_status xnn_define_square(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id, uint32_t /*flags*/) {
  return unary(subgraph, {xnn_unary_square, {}}, input_id, output_id);
}

xnn_status xnn_define_square_root(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id, uint32_t /*flags*/) {
  return unary(subgraph, {xnn_unary_square_root, {}}, input_id, output_id);
}

xnn_status xnn_define_reciprocal_square_root(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id,
                                             uint32_t /*flags*/) {
  return unary(subgraph, {xnn_unary_reciprocal_square_root, {}}, input_id, output_id);
}

xnn_status xnn_define_tanh(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t output_id, uint32_t /*flags*/) {
  return unary(subgraph, {xnn_unary_tanh, {}}, input_id, output_id);
}

xnn_status xnn_define_add2(xnn_subgraph_t subgraph, float output_min, float output_max, uint32_t input1_id,
                           uint32_t input2_id, uint32_t output_id, uint32_t /*flags*/) {
  return binary(subgraph, xnn_binary_add, {input1_id, input2_id}, output_id, {output_min, output_max});
}

xnn_status xnn_define_subtract(xnn_subgraph_t subgraph, float output_min, float output_max, uint32_t input1_id,
                               uint32_t input2_id, uint32_t output_id, uint32_t /*flags*/) {
  return binary(subgraph, xnn_binary_subtract, {input1_id, input2_id}, output_id, {output_min, output_max});
}

xnn_status xnn_define_multiply2(xnn_subgraph_t subgraph, float output_min, float output_max, uint32_t input1_id,
                                uint32_t input2_id, uint32_t output_id, uint32_t /*flags*/) {
  return binary(subgraph, xnn_binary_multiply, {input1_id, input2_id}, output_id, {output_min, output_max});
}

xnn_status xnn_define_divide(xnn_subgraph_t subgraph, float output_min, float output_max, uint32_t input1_id,
                             uint32_t input2_id, uint32_t output_id, uint32_t /*flags*/) {
  return binary(subgraph, xnn_binary_divide, {input1_id, input2_id}, output_id, {output_min, output_max});
}

xnn_status xnn_define_maximum2(xnn_subgraph_t subgraph, uint32_t input1_id, uint32_t input2_id, uint32_t output_id,
                               uint32_t /*flags*/) {
  return binary(subgraph, xnn_binary_maximum, {input1_id, input2_id}, output_id);
}

xnn_status xnn_define_minimum2(xnn_subgraph_t subgraph, uint32_t input1_id, uint32_t input2_id, uint32_t output_id,
                               uint32_t /*flags*/) {
  return binary(subgraph, xnn_binary_minimum, {input1_id, input2_id}, output_id);
}

xnn_status xnn_define_squared_difference(xnn_subgraph_t subgraph, uint32_t input1_id, uint32_t input2_id,
                                         uint32_t output_id, uint32_t /*flags*/) {
  return binary(subgraph, xnn_binary_squared_difference, {input1_id, input2_id}, output_id);
}

xnn_status xnn_define_copysign(xnn_subgraph_t subgraph, uint32_t input1_id, uint32_t input2_id, uint32_t output_id,
                               uint32_t /*flags*/) {
  return binary(subgraph, xnn_binary_copysign, {input1_id, input2_id}, output_id);
}

xnn_status xnn_define_prelu(xnn_subgraph_t subgraph, uint32_t input_id, uint32_t slope_id, uint32_t output_id,
                            uint32_t /*flags*/) {
  return binary(subgraph, xnn_binary_prelu, {input_id, slope_id}, output_id);
}
