// What the ops' checks and shape rules have in common.
#pragma once

#include <initializer_list>

#include "graph/graph.h"

namespace weebill::graph {

/// Refuses the node's types, and lists them.
[[nodiscard]] Status refuse_types(NodeRef node);

/// All the operands have one type, with one scale, of one of these elements. 8-bit ones must be quantized.
[[nodiscard]] Status require_one_type(NodeRef node, std::initializer_list<Element> elements);

/// The first `inputs` and all the outputs have one type, whose elements can be moved about.
[[nodiscard]] Status require_movable(NodeRef node, size_t inputs = 1);

/// The same, and that type is FP32 or FP64.
[[nodiscard]] Status require_fp32_or_fp64(NodeRef node, size_t inputs = 1);

/// `role` names the operand, as in "the bias".
[[nodiscard]] Status require_shape(const char* role, const PartialShape& shape, const PartialShape& expected);

/// Gives the first input's shape, which must have `rank`, and has it from now on.
[[nodiscard]] Status require_rank(NodeRef node, size_t rank, Shape& shape);

/// A check for ops that move the elements of their first input, as integers in all their other inputs direct.
[[nodiscard]] Status check_directed_move(NodeRef node);

/// The shape rules of ops whose output has their first input's shape, and of those that broadcast all their inputs.
[[nodiscard]] Status infer_same_shape(NodeRef node);
[[nodiscard]] Status infer_broadcast(RankedNode node);

/// A dynamically quantized input has a scale for each of its `count` rows or images.
[[nodiscard]] Status require_quantization_count(const Value& input, size_t count);

}  // namespace weebill::graph
