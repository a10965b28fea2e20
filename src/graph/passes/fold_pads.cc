#include "graph/passes/editor.h"
#include "graph/passes/passes.h"
#include "graph/primitives/convolution.h"
#include "graph/primitives/pad.h"
#include "graph/primitives/pooling.h"
#include "graph/primitives/transpose.h"

namespace weebill::graph {
namespace {

/// False if `pad` reaches beyond the height and the width, or the sums overflow.
bool add_padding(const PadAttributes& pad, Window& window) {
  const auto add = [](size_t amount, uint32_t& side) { return !__builtin_add_overflow(amount, side, &side); };
  return pad.rank == 4 && (pad.before[0] | pad.after[0] | pad.before[3] | pad.after[3]) == 0 &&
         add(pad.before[1], window.pad_top) && add(pad.after[1], window.pad_bottom) &&
         add(pad.before[2], window.pad_left) && add(pad.after[2], window.pad_right);
}

/// Whether the node's own padding has the effect of `value`.
bool pads_with(NodeRef node, const Window& window, float value) {
  if (node.is(kConvolution)) return value == 0;
  // A floating-point average leaves its padding out of the divisor.
  if (node.is(kAveragePooling)) return value == 0 && node.input().type.is_quantized_byte();
  return value == -INFINITY && window.dilation_height == 1 && window.dilation_width == 1 &&
         greater(window.pad_top, window.pad_bottom) < window.height &&
         greater(window.pad_left, window.pad_right) < window.width;
}

/// `reader` reads the pad. It is `node`, or a transpose before it.
Status fold_into(Editor& editor, NodeRef node, NodeRef reader, Window& window, uint32_t flags) {
  const NodeRef pad_node = editor.producer(reader);
  const PadAttributes& given = *pad_node.as(kPad);
  PadAttributes pad = given;
  if (const TransposeAttributes* transpose = reader.as(kTranspose)) {
    if (transpose->rank != pad.rank) return kSuccess;
    for (size_t axis = 0; axis < pad.rank; ++axis) {
      pad.before[axis] = given.before[transpose->order[axis]];
      pad.after[axis] = given.after[transpose->order[axis]];
    }
  }
  Window padded = window;
  if ((flags & XNN_FLAG_TENSORFLOW_SAME_PADDING) != 0 || !add_padding(pad, padded) ||
      !pads_with(node, padded, pad.value))
    return kSuccess;
  window = padded;
  editor.set_input(reader, 0, pad_node.inputs()[0]);
  return reader.infer();
}

}  // namespace

Status fold_pads(Graph& graph) {
  return Editor::rewrite(graph, [](Editor& editor, NodeRef node) {
    const NodeRef reader = editor.private_producer(node).is(kTranspose) ? editor.producer(node) : node;
    if (!editor.producer(reader).is(kPad)) return kSuccess;
    if (auto* convolution = node.as(kConvolution))
      return fold_into(editor, node, reader, convolution->window, convolution->flags);
    if (!node.is(kMaxPooling, kAveragePooling)) return kSuccess;
    auto& [window, flags] = node.attributes<PoolingAttributes>();
    return fold_into(editor, node, reader, window, flags);
  });
}

}  // namespace weebill::graph
