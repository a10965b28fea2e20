// What the ops' checks and shape rules have in common.
#pragma once

#include <initializer_list>

#include "graph/graph.h"
#include "operators/window.h"

namespace weebill::graph {

/// Refuses the node's types, and lists them.
[[nodiscard]] Status refuse_types(NodeRef node);

/// All the operands have one type, with one scale, of one of these elements. 8-bit ones must be quantized.
[[nodiscard]] Status require_one_type(NodeRef node, std::initializer_list<Element> elements);

/// The first `inputs` and all the outputs have one type, whose elements can be moved about.
[[nodiscard]] Status require_movable(NodeRef node, size_t inputs = 1);

/// `role` names the operand, as in "the bias".
[[nodiscard]] Status require_shape(const char* role, const Shape& shape, const Shape& expected);

/// A dynamically quantized input has a scale for each of its `count` rows or images.
[[nodiscard]] Status require_quantization_count(const Value& input, size_t count);

/// Gives an NHWC output the shape that `window` makes of the input.
[[nodiscard]] Status slide(const Window& window, uint32_t flags, const Shape& input, size_t channels, Shape& output);

}  // namespace weebill::graph
