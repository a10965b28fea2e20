#include "graph/passes/editor.h"
#include "graph/passes/passes.h"
#include "graph/primitives/attention.h"
#include "graph/primitives/expand.h"
#include "graph/primitives/reshape.h"
#include "graph/primitives/support/numbers.h"
#include "graph/primitives/transpose.h"

namespace weebill::graph {
namespace {

constexpr size_t kKey = 1;
constexpr size_t kValue = 2;
constexpr size_t kMask = 3;
constexpr size_t kOutput = 3;
using Keys = AttentionAttributes::Keys;

bool has_four_axes(NodeRef node) {
  if (!node.is(kAttention)) return false;
  const bool mask_fits =
      !node.has_input(kMask) || (node.input(kMask).shape.has_rank() && node.input(kMask).shape.least_rank() <= 4);
  return mask_fits && node.input().shape.has_rank(4) && node.input(kKey).shape.has_rank(4) &&
         node.input(kValue).shape.has_rank(4);
}

/// Sets `layout` to the one that has the batch, the heads, the tokens and the channels at these axes, if there is one.
bool find_layout(const size_t (&axes)[4], HeadLayout& layout) {
  for (size_t index = 0; index < std::size(kHeadAxes); ++index) {
    if (!std::ranges::equal(axes, kHeadAxes[index])) continue;
    layout = static_cast<HeadLayout>(index);
    return true;
  }
  return false;
}

void fold_transposes(Editor& editor, NodeRef node, size_t input) {
  // The bound keeps the pass linear.
  constexpr size_t kMostInARow = 3;
  auto& a = node.attributes<AttentionAttributes>();
  for (size_t count = 0; count < kMostInARow; ++count) {
    const NodeRef producer = editor.producer(node, input);
    const TransposeAttributes* transpose = producer.as(kTranspose);
    if (transpose == nullptr || transpose->rank != 4) return;
    size_t axes[4];
    for (size_t axis = 0; axis < 4; ++axis)
      axes[axis] = transpose->order[kHeadAxes[static_cast<size_t>(a.layouts[input])][axis]];
    if (input == kKey && a.keys == Keys::kColumns) std::swap(axes[2], axes[3]);
    if (!find_layout(axes, a.layouts[input])) return;
    if (input == kKey) a.keys = Keys::kRows;
    editor.set_input(node, input, producer.inputs()[0]);
  }
}

/// The tensor whose heads an input has several times each, or kNoValue.
ValueId repeated_heads(Editor& editor, NodeRef node, size_t input) {
  const NodeRef merge = editor.producer(node, input);
  const NodeRef expand = merge.is(kReshape) ? editor.producer(merge) : NodeRef();
  const NodeRef split = expand.is(kExpand) && expand.input(1).is_constant() ? editor.producer(expand) : NodeRef();
  if (!split.is(kExpandDims) || split.has_input(1) || !split.input().shape.has_rank(4) ||
      !expand.output().shape.has_rank(5) ||
      (split.as(kExpandDims)->axes[0] != 2 && split.as(kExpandDims)->axes[0] != -3))
    return kNoValue;
  const Shape& source = *split.input().shape.ranked();
  const Shape& expanded = *expand.output().shape.ranked();
  const Value& sizes = expand.input(1);
  bool repeats = sizes.shape.elements() == 5 && source[1] != kUnknown && merge.as(kReshape)->rank == 4 &&
                 merge.output().shape.size(1) == multiply_sizes(source[1], expanded[2]) && expanded[2] != 0;
  for (size_t axis = 0; repeats && axis < 4; ++axis) {
    const size_t wide = axis < 2 ? axis : axis + 1;
    const int64_t size = merge.as(kReshape)->sizes[axis];
    repeats = (number_at(sizes, wide) == 1 || std::cmp_equal(number_at(sizes, wide), source[axis])) &&
              (axis == 1 || size == ReshapeAttributes::size_of_axis(wide) ||
               (size >= 0 && std::cmp_equal(size, source[axis])));
  }
  return repeats ? split.inputs()[0] : kNoValue;
}

void fold_repeated_heads(Editor& editor, NodeRef node) {
  auto& a = node.attributes<AttentionAttributes>();
  if (a.keys != Keys::kRows || a.layouts[kKey] != HeadLayout::kHeadsFirst ||
      a.layouts[kValue] != HeadLayout::kHeadsFirst)
    return;
  const ValueId key = repeated_heads(editor, node, kKey);
  const ValueId value = repeated_heads(editor, node, kValue);
  const size_t heads = node.input().shape.size(static_cast<int64_t>(kHeadAxes[static_cast<size_t>(a.layouts[0])][1]));
  if (key == kNoValue || value == kNoValue || node.input(kKey).shape.size(1) != heads ||
      node.input(kValue).shape.size(1) != heads || heads == 0 ||
      node.graph().values[key].shape.size(1) != node.graph().values[value].shape.size(1))
    return;
  a.groups_heads = true;
  editor.set_input(node, kKey, key);
  editor.set_input(node, kValue, value);
}

void fold_output(Editor& editor, NodeRef attention, NodeRef transpose) {
  HeadLayout& layout = attention.attributes<AttentionAttributes>().layouts[kOutput];
  const size_t* const order = transpose.as(kTranspose)->order;
  size_t axes[4];
  for (size_t axis = 0; axis < 4; ++axis)
    axes[axis] = std::find(order, order + 4, kHeadAxes[static_cast<size_t>(layout)][axis]) - order;
  if (transpose.as(kTranspose)->rank == 4 && find_layout(axes, layout)) editor.absorb(attention, transpose);
}

}  // namespace

Status fold_attention_moves(Graph& graph) {
  return Editor::rewrite(graph, [](Editor& editor, NodeRef node) {
    if (node.is(kTranspose) && has_four_axes(editor.private_producer(node))) {
      fold_output(editor, editor.producer(node), node);
    } else if (has_four_axes(node)) {
      for (size_t input = 0; input <= kValue; ++input) fold_transposes(editor, node, input);
      fold_repeated_heads(editor, node);
      for (const size_t input : {kKey, kValue}) fold_transposes(editor, node, input);
    }
    return kSuccess;
  });
}

}  // namespace weebill::graph
