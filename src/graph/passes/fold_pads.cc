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
template <class Attributes>
Status fold_into(Editor& editor, NodeRef node, NodeRef reader) {
  const NodeRef pad_node = editor.producer(reader);
  const auto& given = pad_node.attributes<PadAttributes>();
  PadAttributes pad = given;
  for (size_t axis = 0; reader.is(kTranspose) && axis < pad.rank; ++axis) {
    pad.before[axis] = given.before[reader.attributes<TransposeAttributes>().order[axis]];
    pad.after[axis] = given.after[reader.attributes<TransposeAttributes>().order[axis]];
  }
  auto& attributes = node.attributes<Attributes>();
  Window window = attributes.window;
  if ((attributes.flags & XNN_FLAG_TENSORFLOW_SAME_PADDING) != 0 || !add_padding(pad, window) ||
      !pads_with(node, window, pad.value))
    return kSuccess;
  attributes.window = window;
  editor.set_input(reader, 0, pad_node.inputs()[0]);
  return reader.infer();
}

}  // namespace

Status fold_pads(Graph& graph) {
  return Editor::rewrite(graph, [](Editor& editor, NodeRef node) {
    const NodeRef reader = editor.private_producer(node).is(kTranspose) ? editor.producer(node) : node;
    if (!editor.producer(reader).is(kPad)) return kSuccess;
    if (node.is(kConvolution)) return fold_into<ConvolutionAttributes>(editor, node, reader);
    const bool pools = node.is(kMaxPooling, kAveragePooling);
    return pools ? fold_into<PoolingAttributes>(editor, node, reader) : kSuccess;
  });
}

}  // namespace weebill::graph
