#include "graph/passes/size_symbols.h"

#include "graph/primitives/binary.h"
#include "graph/primitives/concatenate.h"
#include "graph/primitives/expand.h"
#include "graph/primitives/gather.h"
#include "graph/primitives/generic_elementwise.h"
#include "graph/primitives/matrix_multiply.h"
#include "graph/primitives/normalize.h"
#include "graph/primitives/quantize_dynamically.h"
#include "graph/primitives/reduce.h"
#include "graph/primitives/reshape.h"
#include "graph/primitives/slice.h"
#include "graph/primitives/softmax.h"
#include "graph/primitives/transpose.h"
#include "graph/primitives/unary.h"

namespace weebill::graph {

Status SizeSymbols::start(const Graph& graph) {
  graph_ = &graph;
  return inherited_.resize(graph.values.size());
}

int64_t SizeSymbols::size(ValueId id, size_t axis) const {
  const size_t known = graph_->values[id].shape.size(static_cast<int64_t>(axis));
  if (known != kUnknown) return static_cast<int64_t>(known);
  return inherited_[id][axis] != 0 ? inherited_[id][axis]
                                   : (kTag << kSymbolBits) + static_cast<int64_t>(uint64_t{id} * kMaxRank + axis);
}

std::pair<ValueId, size_t> SizeSymbols::origin(int64_t symbol) {
  const uint64_t place = symbol - (kTag << kSymbolBits);
  return {static_cast<ValueId>(place / kMaxRank), static_cast<size_t>(place % kMaxRank)};
}

int64_t SizeSymbols::broadcast_size(NodeRef node, size_t depth) const {
  int64_t result = 1;
  node.for_each_input([&](size_t input, ValueId id) {
    const size_t rank = node.input(input).shape.least_rank();
    const int64_t own = depth < rank ? size(id, rank - 1 - depth) : 1;
    if (own != 1) result = result == 1 || result == own ? own : 0;
  });
  return result;
}

int64_t SizeSymbols::inherited_size(NodeRef node, size_t axis) const {
  const ValueId input = node.inputs()[0];
  const Shape& from = *node.input().shape.ranked();
  const Shape& to = *node.output().shape.ranked();
  const size_t depth = to.rank - 1 - axis;
  if (node.is(kUnary, kSoftmax, kCopy, kReinterpret, kQuantizeDynamically)) return size(input, axis);
  if (node.is(kBinary, kGenericElementwise)) return broadcast_size(node, depth);
  if (node.is(kNormalize) || (node.is(kFullyConnected) && !node.as(kFullyConnected)->flattens))
    return depth == 0 ? 0 : size(input, axis);
  if (const TransposeAttributes* transpose = node.as(kTranspose)) return size(input, transpose->order[axis]);
  const auto is_this = [&](int64_t other) { return std::cmp_equal(other, axis) || std::cmp_equal(-1 - other, depth); };
  if (const AxisAttributes* joined = node.as(kConcatenate)) return is_this(joined->axis) ? 0 : size(input, axis);
  if (const SliceAttributes* slice = node.as(kSlice); slice != nullptr && !node.has_input(3) && slice->axes.count != 0)
    return std::ranges::any_of(std::span(slice->axes.axes, slice->axes.count), is_this) ? 0 : size(input, axis);
  // The rows of a table.
  if (const GatherAttributes* gather = node.as(kGather);
      gather != nullptr && gather->axis == 0 && gather->batch_axes == 0)
    return axis < node.input(1).shape.least_rank() ? size(node.inputs()[1], axis) : 0;
  if (const ReshapeAttributes* reshape = node.as(kReshape))
    return reshape->sizes[axis] < ReshapeAttributes::kRest
               ? size(input, ReshapeAttributes::axis_of(reshape->sizes[axis]))
               : 0;
  // Any size but 1 in its list would have made the output's known.
  if (node.is(kExpand) && node.input(1).is_constant() && depth < from.rank) return size(input, from.rank - 1 - depth);
  // The axes that these take away or add are known to be 1 in the output, and the others keep their order.
  const bool is_listed = !node.has_input(1);
  if (node.is(kReduce) && is_listed && from.rank == to.rank) return size(input, axis);
  if (node.is(kExpandDims) && is_listed) {
    auto earlier = std::count(to.begin(), to.begin() + axis, kUnknown);
    for (size_t source = 0; source < from.rank; ++source) {
      if (from[source] == kUnknown && earlier-- == 0) return size(input, source);
    }
  }
  return 0;
}

void SizeSymbols::follow(NodeRef node) {
  const Shape* output = node.output().shape.ranked();
  bool has_ranks = output != nullptr && node.has_input(0);
  node.for_each_input([&](size_t input, ValueId) { has_ranks &= node.input(input).shape.has_rank(); });
  for (size_t axis = 0; has_ranks && axis < output->rank; ++axis) {
    if ((*output)[axis] != kUnknown) continue;
    if (const int64_t symbol = inherited_size(node, axis); is_symbol(symbol))
      inherited_[node.outputs()[0]][axis] = symbol;
  }
}

}  // namespace weebill::graph
