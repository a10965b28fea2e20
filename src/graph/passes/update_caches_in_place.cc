#include "graph/passes/passes.h"
#include "graph/primitives/concatenate.h"
#include "graph/primitives/reshape.h"
#include "graph/primitives/shape_of.h"
#include "graph/primitives/transpose.h"
#include "graph/primitives/unary.h"
#include "graph/primitives/update_cache.h"
#include "graph/schedule.h"

namespace weebill::graph {
namespace {

constexpr uint32_t kNoNode = UINT32_MAX;
constexpr TransposeAttributes kToOutermost = {4, {2, 0, 1, 3}};
constexpr TransposeAttributes kFromOutermost = {4, {1, 2, 0, 3}};

class Arranger {
 public:
  explicit Arranger(Graph& graph) : graph_(graph) {}

  Status run(std::span<Feedback> pairs) {
    WEEBILL_TRY(uses_.resize(graph_.values.size()));
    for (size_t index = 0; index < graph_.nodes.size(); ++index) {
      const NodeRef node = graph_[index];
      for (const ValueId id : node.outputs()) uses_[id].producer = index;
      node.for_each_input([&](size_t, ValueId id) { uses_[id].readers += node.has(kReadsOnlyShapes) ? 0 : 1; });
      node->joins_next = false;
    }
    for (Feedback& pair : pairs) skip_conversions(pair);
    for (Feedback& pair : pairs) WEEBILL_TRY(arrange(pair));
    for (Node& stored : graph_.nodes) read_shape_in_place({graph_, stored});
    WEEBILL_TRY(sort_nodes(graph_));
    WEEBILL_TRY(drop_dead_nodes(graph_));
    for (size_t index = 0; index < graph_.nodes.size(); ++index)
      WEEBILL_TRY(graph_[index].named(graph_[index].infer()));
    for (Status (*const pass)(Graph&) : {cancel_permutes, fold_attention_moves, drop_dead_nodes, fuse_blocks})
      WEEBILL_TRY(pass(graph_));
    return kSuccess;
  }

 private:
  struct Use {
    uint32_t producer = kNoNode;
    uint32_t readers = 0;
    /// The value with its tokens outermost, of which it is now a transpose.
    ValueId twin = kNoValue;
    /// The input that it was converted from, which nodes now read in its place.
    ValueId source = kNoValue;
  };

  /// The node that writes a value, if that only copies or converts floats.
  NodeRef conversion_to(ValueId id) const {
    const NodeRef node = uses_[id].producer == kNoNode ? NodeRef() : graph_[uses_[id].producer];
    const bool converts =
        is_unary(node, xnn_unary_convert) && node.input().type.is_float() && node.output().type.is_float();
    return converts || node.is(kCopy) ? node : NodeRef();
  }

  /// An output that other nodes read too is a copy of what they read. And since no caller sees state, a cache stays in
  /// the type in which it is joined.
  void skip_conversions(Feedback& pair) {
    constexpr size_t kMostInARow = 4;
    ValueId joined = pair.output;
    for (size_t count = 0; count < kMostInARow && conversion_to(joined); ++count)
      joined = conversion_to(joined).inputs()[0];
    if (uses_[joined].producer == kNoNode || (joined != pair.output && graph_.values[joined].is_kept())) return;
    const NodeRef node = graph_[uses_[joined].producer];
    if (!node.is(kUpdateCache, kConcatenate)) return;
    ValueId past = node.inputs()[0];
    for (size_t count = 0;
         count < kMostInARow && conversion_to(past) && uses_[past].readers == 1 && !graph_.values[past].is_kept();
         ++count)
      past = conversion_to(past).inputs()[0];
    if (past != pair.input || (past != node.inputs()[0] && uses_[past].readers != 1)) return;
    graph_.values[past].type = node.input().type;
    for (ValueId id = std::exchange(node.inputs()[0], past); id != past; id = graph_[uses_[id].producer].inputs()[0])
      uses_[id].source = past;
    graph_.values[std::exchange(pair.output, joined)].is_output = false;
    graph_.values[joined].is_output = true;
  }

  Status arrange(Feedback& pair) {
    const size_t index = uses_[pair.output].producer;
    if (index == kNoNode || graph_[index].inputs()[0] != pair.input) return kSuccess;
    const NodeRef node = graph_[index];
    CacheAttributes* const update = node.as(kUpdateCache);
    AxisAttributes* const joined =
        node->input_count == 2 && node.inputs()[1] != pair.input ? node.as(kConcatenate) : nullptr;
    if (update != nullptr && !node.has_input(3)) {
      pair.is_in_place = update->mode == CacheAttributes::Mode::kLinear && uses_[pair.input].readers == 1;
      return kSuccess;
    }
    const bool adds_tokens = update != nullptr
                                 ? update->token_axis == 2 && update->batch_axis == 0 && uses_[pair.input].readers == 1
                                 : joined != nullptr && (joined->axis == 2 || joined->axis == -2);
    pair.is_in_place = joined != nullptr && joined->axis == 0;
    if (!adds_tokens || !node.input().shape.has_rank(4) || node.input().allowed_shape().size(2) != kUnknown)
      return kSuccess;
    if (update != nullptr) *update = {0, 1, CacheAttributes::Mode::kAppending};
    if (joined != nullptr) joined->axis = 0;
    return move_tokens_outermost(index, pair);
  }

  Status move_tokens_outermost(size_t index, Feedback& pair) {
    const Type type = graph_[index].input().type;
    const Shape old = graph_[index].input().allowed_shape().assuming_rank(4);
    Feedback moved{kNoValue, kNoValue, true, true};
    ValueId tokens = kNoValue;
    WEEBILL_TRY(graph_.add_value(Value::input(type, {old[2], old[0], old[1], old[3]}), moved.input));
    WEEBILL_TRY(graph_.add_value({type, Shape::unknown(4)}, moved.output));
    WEEBILL_TRY(graph_.add_value({type, Shape::unknown(4)}, tokens));
    graph_.values[pair.input].source = Source::kNode;
    std::swap(graph_.values[pair.output].is_output, graph_.values[moved.output].is_output);
    uses_[pair.input].twin = graph_[index].inputs()[0] = moved.input;
    uses_[pair.output].twin = graph_[index].outputs()[0] = moved.output;
    const auto transpose = [&](const TransposeAttributes& order, ValueId from, ValueId to) {
      WEEBILL_TRY(graph_.add_node(kTranspose, order, {from}, {to}));
      graph_.nodes.back().number = graph_[index]->number;
      return kSuccess;
    };
    WEEBILL_TRY(transpose(kToOutermost, std::exchange(graph_[index].inputs()[1], tokens), tokens));
    WEEBILL_TRY(transpose(kFromOutermost, moved.input, pair.input));
    WEEBILL_TRY(transpose(kFromOutermost, moved.output, pair.output));
    pair = moved;
    return kSuccess;
  }

  void read_shape_in_place(NodeRef node) const {
    TransposeAttributes* const order = node.as(kShapeOf);
    if (order == nullptr) return;
    if (uses_[node.inputs()[0]].source != kNoValue) node.inputs()[0] = uses_[node.inputs()[0]].source;
    if (uses_[node.inputs()[0]].twin == kNoValue) return;
    node.inputs()[0] = uses_[node.inputs()[0]].twin;
    for (size_t axis = 0; axis < 4; ++axis)
      order->order[axis] = kFromOutermost.order[order->rank == 0 ? axis : order->order[axis]];
    order->rank = 4;
  }

  Graph& graph_;
  Array<Use> uses_;
};

}  // namespace

Status update_caches_in_place(Graph& graph, std::span<Feedback> pairs) { return Arranger(graph).run(pairs); }

}  // namespace weebill::graph
