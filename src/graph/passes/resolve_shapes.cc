#include "graph/passes/editor.h"
#include "graph/passes/passes.h"
#include "graph/passes/size_symbols.h"
#include "graph/primitives/concatenate.h"
#include "graph/primitives/expand.h"
#include "graph/primitives/gather.h"
#include "graph/primitives/generic_elementwise.h"
#include "graph/primitives/reshape.h"
#include "graph/primitives/shape_of.h"
#include "graph/primitives/slice.h"
#include "graph/primitives/support/numbers.h"
#include "graph/step.h"

namespace weebill::graph {
namespace {

constexpr Type kList{Element::kInt64};

/// A list that holds symbols waits in its value's storage. Ops that only pick among elements run on it as it is.
class Resolver {
 public:
  explicit Resolver(Graph& graph) : graph_(graph) {}

  Status run() {
    WEEBILL_TRY(symbols_.start(graph_));
    WEEBILL_TRY(is_symbolic_.resize(graph_.values.size()));
    const Status status = Editor::rewrite(graph_, [&](Editor& editor, NodeRef node) { return visit(editor, node); });
    for (ValueId id = 0; id < is_symbolic_.size(); ++id) {
      if (is_symbolic_[id]) graph_.values[id].storage = {};
    }
    return status;
  }

 private:
  Status visit(Editor& editor, NodeRef node) {
    if (node.is(kReshapeTo) && is_symbolic(node, 1)) WEEBILL_TRY(resolve_reshape(editor, node));
    if (node.is(kExpand) && is_symbolic(node, 1)) WEEBILL_TRY(resolve_expansion(editor, node));
    WEEBILL_TRY(node.infer());
    symbols_.follow(node);
    if (node.is(kReshapeTo) && node.as(kReshapeTo)->allows_zero && is_symbolic(node, 1)) {
      for (size_t axis = 0; const int64_t size : list_of(node, 1))
        symbols_.equate(node.outputs()[0], axis++, SizeSymbols::is_symbol(size) ? size : 0);
    }
    // Larger constants have been folded already, or are meant to stay as they are.
    constexpr size_t kShortBytes = 1024;
    size_t budget = kShortBytes;
    bool is_folded = false;
    if (!node.has(kIsView) || node.input().shape.elements() <= kShortBytes)
      WEEBILL_TRY(try_to_fold(node, budget, is_folded));
    if (!is_folded && follows_symbols(node)) WEEBILL_TRY(evaluate_list(node, is_folded));
    if (is_folded) editor.remove(node);
    return !is_folded && node.is(kGather) && is_symbolic_[node.outputs()[0]] ? read_at_origin(editor, node) : kSuccess;
  }

  /// For one size of a shape. A later tensor that has it too may then need no computing, or be laid out otherwise.
  Status read_at_origin(Editor& editor, NodeRef node) {
    const NodeRef shape = editor.private_producer(node);
    if (!shape.is(kShapeOf) || shape.as(kShapeOf)->rank != 0 || node.output().shape.elements() != 1) return kSuccess;
    const auto [origin, axis] = SizeSymbols::origin(*node.output().storage->data<int64_t>());
    if (origin == shape.inputs()[0]) return kSuccess;
    ValueId index = kNoValue;
    WEEBILL_TRY(editor.add_constant(kList, node.input(1).shape.settled(), index));
    set_number(graph_.values[index], 0, static_cast<int64_t>(axis));
    editor.set_input(node, 1, index);
    editor.set_input(shape, 0, origin);
    return shape.infer();
  }

  bool is_symbolic(NodeRef node, size_t input) const {
    return node.has_input(input) && node.inputs()[input] < is_symbolic_.size() && is_symbolic_[node.inputs()[input]];
  }

  std::span<const int64_t> list_of(NodeRef node, size_t input) const {
    const Value& value = node.input(input);
    return {at<int64_t>(is_symbolic(node, input) ? value.storage->data() : value.data), value.shape.elements()};
  }

  /// Whether its output is a short list, that it would get right from numbers that only stand for the sizes.
  bool follows_symbols(NodeRef node) const {
    if (node->output_count != 1 || node.output().is_kept() || node.output().shape.elements() > kMaxRank ||
        node.output().shape.elements() == 0)
      return false;
    if (node.is(kShapeOf)) return node.output().type == kList && node.input().shape.has_rank();
    const Elementwise* operation = node.as(kGenericElementwise);
    const bool compares = operation != nullptr && *operation == Elementwise::kEqual;
    const bool selects = operation != nullptr && *operation == Elementwise::kWhere;
    bool result = compares || selects || node.has(kOnlyReshapes) || node.is(kGather, kSlice, kConcatenate);
    bool has_symbols = false;
    node.for_each_input([&](size_t input, ValueId) {
      const bool is_picked = compares || node.is(kConcatenate) || (selects ? input != 0 : input == 0);
      const Value& value = node.input(input);
      has_symbols |= is_symbolic(node, input);
      if (!is_picked) {
        result &= value.is_constant();
      } else if (!is_symbolic(node, input)) {
        // A size is never negative, and may be any other number.
        result = result && value.is_constant() && value.type == kList && value.shape.elements() <= kMaxRank &&
                 std::ranges::none_of(list_of(node, input),
                                      [&](int64_t x) { return compares ? x >= 0 : SizeSymbols::is_symbol(x); });
      }
    });
    return result && has_symbols && (!compares || is_symbolic(node, 0) != is_symbolic(node, 1));
  }

  Status evaluate_list(NodeRef node, bool& is_constant) {
    Value& output = node.output();
    if (const TransposeAttributes* order = node.as(kShapeOf)) {
      WEEBILL_TRY(output.allocate());
      for (size_t axis = 0; axis < output.shape.elements(); ++axis)
        at<int64_t>(output.data)[axis] = symbols_.size(node.inputs()[0], order->rank == 0 ? axis : order->order[axis]);
    } else {
      const auto show_lists = [&](bool shows) {
        node.for_each_input([&](size_t input, ValueId) {
          if (is_symbolic(node, input)) node.input(input).data = shows ? node.input(input).storage->data() : nullptr;
        });
      };
      Owned<Step> step;
      show_lists(true);
      const Status status = evaluate(node, {}, Threads(nullptr), step);
      show_lists(false);
      if (status != kSuccess) {
        // A run will say why.
        output.storage = {};
        output.data = nullptr;
        return status == xnn_status_out_of_memory ? status : kSuccess;
      }
    }
    is_constant = output.type != kList ||
                  std::none_of(at<int64_t>(output.data), at<int64_t>(output.data) + output.shape.elements(),
                               SizeSymbols::is_symbol);
    is_symbolic_[node.outputs()[0]] = !is_constant;
    output.source = is_constant ? Source::kConstant : Source::kNode;
    if (!is_constant) output.data = nullptr;
    return kSuccess;
  }

  Status resolve_reshape(Editor& editor, NodeRef node) {
    const ValueId input = node.inputs()[0];
    const size_t rank = node.input().shape.least_rank();
    const bool copies_at_zero = !node.as(kReshapeTo)->allows_zero;
    const std::span<const int64_t> sizes = list_of(node, 1);
    ReshapeAttributes target{sizes.size(), {}};
    for (size_t axis = 0; axis < sizes.size(); ++axis) {
      const int64_t size = sizes[axis];
      if (size < ReshapeAttributes::kRest) return kSuccess;
      target.sizes[axis] = size == 0 && copies_at_zero ? ReshapeAttributes::size_of_axis(axis) : size;
      if (!SizeSymbols::is_symbol(size)) continue;
      size_t source = axis < rank && symbols_.size(input, axis) == size ? axis : 0;
      while (source < rank && symbols_.size(input, source) != size) ++source;
      // A size from another axis may turn out to be 0, which would copy this one. That only fails, unless this one is
      // unknown too, or a rest makes up for it.
      const bool is_ambiguous = source != axis && copies_at_zero &&
                                ((axis < rank && node.input().shape.size(static_cast<int64_t>(axis)) == kUnknown) ||
                                 std::ranges::count(sizes, ReshapeAttributes::kRest) != 0);
      if (source == rank || is_ambiguous) return kSuccess;
      target.sizes[axis] = ReshapeAttributes::size_of_axis(source);
    }
    return editor.replace(node, kReshape, target, {input});
  }

  Status resolve_expansion(Editor& editor, NodeRef node) {
    const size_t rank = node.input().shape.least_rank();
    const size_t count = list_of(node, 1).size();
    int64_t sizes[kMaxRank];
    std::ranges::copy(list_of(node, 1), sizes);
    for (size_t depth = 1; depth <= count; ++depth) {
      int64_t& size = sizes[count - depth];
      if (!SizeSymbols::is_symbol(size)) continue;
      if (depth > rank || symbols_.size(node.inputs()[0], rank - depth) != size) return kSuccess;
      size = 1;
    }
    ValueId list = kNoValue;
    WEEBILL_TRY(editor.add_constant(kList, {count}, list));
    std::copy_n(sizes, count, at<int64_t>(graph_.values[list].data));
    editor.set_input(node, 1, list);
    return kSuccess;
  }

  Graph& graph_;
  SizeSymbols symbols_;
  Array<bool> is_symbolic_;
};

}  // namespace

Status resolve_shapes(Graph& graph) {
  const auto reads_shape = [](const Node& node) { return node.op->has(kReadsOnlyShapes); };
  return std::ranges::none_of(graph.nodes, reads_shape) ? kSuccess : Resolver(graph).run();
}

}  // namespace weebill::graph
