#include "model/catalog.h"

#include "graph/primitives/assertions.h"
#include "graph/primitives/attention.h"
#include "graph/primitives/binary.h"
#include "graph/primitives/concatenate.h"
#include "graph/primitives/control_flow.h"
#include "graph/primitives/convolution.h"
#include "graph/primitives/cumulative_sum.h"
#include "graph/primitives/depth_to_space.h"
#include "graph/primitives/dequantize.h"
#include "graph/primitives/expand.h"
#include "graph/primitives/gates.h"
#include "graph/primitives/gather.h"
#include "graph/primitives/generic_elementwise.h"
#include "graph/primitives/matrix_multiply.h"
#include "graph/primitives/max_indices.h"
#include "graph/primitives/non_max_suppression.h"
#include "graph/primitives/normalize.h"
#include "graph/primitives/pad.h"
#include "graph/primitives/pad_with_border.h"
#include "graph/primitives/pooling.h"
#include "graph/primitives/quantize_dynamically.h"
#include "graph/primitives/range.h"
#include "graph/primitives/reduce.h"
#include "graph/primitives/reshape.h"
#include "graph/primitives/resize.h"
#include "graph/primitives/rope.h"
#include "graph/primitives/shape_of.h"
#include "graph/primitives/slice.h"
#include "graph/primitives/softmax.h"
#include "graph/primitives/top_k.h"
#include "graph/primitives/transpose.h"
#include "graph/primitives/unary.h"
#include "model/refusal.h"

namespace weebill {
namespace {

using namespace graph;

template <class Attributes>
void list_attributes(NodeRef node, AttributeList& list) {
  if constexpr (!std::is_empty_v<Attributes>) {
    Attributes attributes = node.attributes<Attributes>();
    name_fields(list, attributes);
  }
}

template <class Attributes>
void add_node(const Op& op, Graph& graph, AttributeList& list, Operands inputs, Operands outputs, Clamp clamp) {
  Attributes attributes{};
  name_fields(list, attributes);
  list.finish();
  require(graph.add_node(static_cast<const OpWith<Attributes>&>(op), attributes, inputs, outputs, clamp), true);
}

template <class Attributes>
constexpr CatalogEntry entry(const OpWith<Attributes>& op) {
  return {&op, list_attributes<Attributes>, add_node<Attributes>};
}

constexpr CatalogEntry kCatalog[] = {
    entry(graph::kArgExtreme),
    entry(graph::kArgmaxPooling),
    entry(graph::kAssert),
    entry(graph::kAttention),
    entry(graph::kAveragePooling),
    entry(graph::kBinary),
    entry(graph::kConcatenate),
    entry(graph::kConvolution),
    entry(graph::kCopy),
    entry(graph::kCumulativeSum),
    entry(graph::kDeconvolution),
    entry(graph::kDepthToSpace),
    entry(graph::kDequantize),
    entry(graph::kDetect),
    entry(graph::kEnsureShape),
    entry(graph::kExpand),
    entry(graph::kExpandDims),
    entry(graph::kFlatten),
    entry(graph::kFullyConnected),
    entry(graph::kGates),
    entry(graph::kGather),
    entry(graph::kGatherElements),
    entry(graph::kGatherNd),
    entry(graph::kGenericElementwise),
    entry(graph::kIf),
    entry(graph::kMatrixMultiply),
    entry(graph::kMaxIndices),
    entry(graph::kMaxPooling),
    entry(graph::kNormalize),
    entry(graph::kPad),
    entry(graph::kPadWithBorder),
    entry(graph::kQuantizeDynamically),
    entry(graph::kRange),
    entry(graph::kReduce),
    entry(graph::kReinterpret),
    entry(graph::kReshape),
    entry(graph::kReshapeTo),
    entry(graph::kResize),
    entry(graph::kRope),
    entry(graph::kScan),
    entry(graph::kScatterNd),
    entry(graph::kShapeOf),
    entry(graph::kShuffle),
    entry(graph::kSlice),
    entry(graph::kSoftmax),
    entry(graph::kSpaceToDepth),
    entry(graph::kSplit),
    entry(graph::kSqueeze),
    entry(graph::kSuppress),
    entry(graph::kTile),
    entry(graph::kTopK),
    entry(graph::kTranspose),
    entry(graph::kUnary),
    entry(graph::kUnpooling),
};

const CatalogEntry& find_entry(std::string_view name) {
  const auto* found = std::ranges::find(kCatalog, name, [](const CatalogEntry& listed) { return listed.op->name; });
  if (found == std::end(kCatalog))
    unsupported("it has the op \"", name.substr(0, 60), "\", which needs a newer Weebill");
  return *found;
}

}  // namespace

std::span<const CatalogEntry> catalog() { return kCatalog; }

AttributeList attribute_list(NodeRef node) {
  AttributeList list;
  find_entry(node->op->name).list(node, list);
  return list;
}

std::span<const ValueId> stored_inputs(NodeRef node) {
  size_t count = node->input_count;
  while (count != 0 && !node.has_input(count - 1)) --count;
  return node.inputs().first(count);
}

std::vector<uint32_t> add_catalog_node(Graph& graph, std::string_view name, std::span<const double> attributes,
                                       Operands inputs, Operands outputs, Clamp clamp) {
  const CatalogEntry& found = find_entry(name);
  AttributeList list(attributes);
  try {
    found.add(*found.op, graph, list, inputs, outputs, clamp);
  } catch (Refusal& refusal) {
    if (!refusal.is_named) refusal.sentence = joined("a ", name, " node: ", refusal.sentence);
    throw;
  }
  return std::move(list.graphs);
}

}  // namespace weebill
