// The passes. Each takes a scheduled graph and leaves one, in time that is linear in its size.
#pragma once

#include "graph/graph.h"

namespace weebill::graph {

/// All of the passes below, in their order. halve_precision() is among them only if it is asked for.
[[nodiscard]] Status optimize(Graph& graph, bool halves);

/// Removes nodes whose results nothing reads.
[[nodiscard]] Status drop_dead_nodes(Graph& graph);

/// Evaluates nodes that read only constants. It gives every other value what is known of its shape whatever the inputs'
/// turn out to be, which later passes rely on.
[[nodiscard]] Status fold_constants(Graph& graph);

/// Of nodes that do the same to the same inputs, keeps the first.
[[nodiscard]] Status merge_siblings(Graph& graph);

/// Makes one transpose of two in a row, and none of one that keeps every axis in its place.
[[nodiscard]] Status cancel_permutes(Graph& graph);

/// A transpose that keeps the order of all axes longer than 1 becomes a reshape.
[[nodiscard]] Status permute_as_reshape(Graph& graph);

/// Makes one reshape of several in a row, and removes those that change nothing.
[[nodiscard]] Status merge_reshapes(Graph& graph);

/// Hands a pad to the convolution or pooling after it, where their own padding means the same.
[[nodiscard]] Status fold_pads(Graph& graph);

/// Moves multiplication, division, addition and subtraction of a constant for each channel into the FP32 weights and
/// bias of the node before.
[[nodiscard]] Status fold_scales_and_shifts(Graph& graph);

/// Turns a maximum or a minimum with a constant into a clamp, and hands a clamp to the node before it.
[[nodiscard]] Status fuse_activations(Graph& graph);

/// Makes FP32 nodes work in FP16. Inputs, outputs and state keep their types. It refuses a node that has no FP16 form.
[[nodiscard]] Status halve_precision(Graph& graph);

/// Joins the nodes of each chain of a convolution, a depthwise one, a pointwise one, the elementwise ops after each, or
/// any part of that. Each reshape then decides whether they run as a FusedBlock.
[[nodiscard]] Status fuse_blocks(Graph& graph);

}  // namespace weebill::graph
