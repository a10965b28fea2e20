#include "formats/onnx/functions.h"

#include "formats/onnx/operators/operators.h"

namespace weebill::formats::onnx {
namespace {

/// Graphs and calls, counted together.
constexpr size_t kDeepestCalls = 64;

/// Walks each graph and each function once.
class Survey {
 public:
  /// With all its calls inlined.
  struct Extent {
    size_t nodes = 0;
    size_t depth = 0;
  };

  explicit Survey(const ModelMessage& model) : model_(model) {}

  Extent walk(const GraphMessage& graph, const FunctionMessage* owner, size_t depth) {
    require_depth(depth);
    Extent extent;
    const auto add = [&](Extent inner) {
      extent = {extent.nodes + inner.nodes, std::max(extent.depth, inner.depth + 1)};
      require_depth(depth + extent.depth);
      if (extent.nodes > kMaxNodes) unsupported("the model is past the limit of ", kMaxNodes, " nodes");
    };
    if (owner != nullptr) add({weight_of(graph)});
    for (const NodeMessage& node : graph.nodes) {
      add({1});
      for (const AttributeMessage& attribute : node.attributes) {
        for (const GraphMessage& inner : attribute.graphs) add(walk(inner, owner, depth + 1));
      }
      if (const FunctionMessage* function = find_function(model_, node)) {
        add(walk(*function, node, depth + 1));
      } else {
        registry().note_if_missing(node.domain, node.type, version_of(model_, owner, node), node.name, missing);
      }
    }
    return extent;
  }

  MissingOperators missing;

 private:
  static void require_depth(size_t depth) {
    if (depth > kDeepestCalls) unsupported("functions are nested deeper than the limit of ", kDeepestCalls);
  }

  /// Each call reads a function's names and lists again, so long ones count as more nodes.
  static size_t weight_of(const GraphMessage& graph) {
    constexpr size_t kBytesOfANode = 512;
    constexpr size_t kBytesOfAnEntry = 16;
    size_t bytes = 0;
    const auto add = [&](std::string_view name) { bytes += kBytesOfAnEntry + name.size(); };
    for (const TensorMessage& initializer : graph.initializers) add(initializer.name);
    for (const auto* values : {&graph.inputs, &graph.outputs}) {
      for (const ValueMessage& value : *values) add(value.port.name);
    }
    for (const NodeMessage& node : graph.nodes) {
      std::ranges::for_each(std::array{node.name, node.type, node.domain, node.overload}, add);
      std::ranges::for_each(node.inputs, add);
      std::ranges::for_each(node.outputs, add);
      for (const AttributeMessage& attribute : node.attributes) {
        std::ranges::for_each(std::array{attribute.name, attribute.reference}, add);
        bytes += sizeof(int64_t) * (attribute.integers.size() + attribute.floats.size());
      }
    }
    return bytes / kBytesOfANode;
  }

  Extent walk(const FunctionMessage& function, const NodeMessage& caller, size_t depth) {
    const auto [place, is_new] = functions_.try_emplace(&function);
    if (is_new) place->second = walk(function.body, &function, depth);
    if (!place->second) refuse("the function ", caller.type, " calls itself");
    return *place->second;
  }

  const ModelMessage& model_;
  /// None while it is being walked.
  std::map<const FunctionMessage*, std::optional<Extent>> functions_;
};

}  // namespace

const FunctionMessage* find_function(const ModelMessage& model, const NodeMessage& node) {
  const auto found = model.functions.find({node.domain, node.type, node.overload});
  return found == model.functions.end() ? nullptr : &found->second;
}

int64_t version_of(const ModelMessage& model, const FunctionMessage* function, const NodeMessage& node) {
  const Opsets& opsets =
      function != nullptr && function->opsets.contains(node.domain) ? function->opsets : model.opsets;
  return opsets.contains(node.domain) ? opsets.at(node.domain) : 0;
}

void require_translatable(const ModelMessage& model) {
  Survey survey(model);
  survey.walk(model.graph, nullptr, 0);
  if (model.opsets.empty()) refuse("it names no ONNX opset: it may be truncated");
  if (!model.opsets.contains("")) return survey.missing.refuse_any("no default ONNX opset");
  const int64_t opset = model.opsets.at("");
  if (opset < kKnownOpsets.first) refuse("the model is of ONNX opset ", opset);
  survey.missing.refuse_any(joined(
      "ONNX opset ", opset, opset > kKnownOpsets.last ? joined(" (the newest known is ", kKnownOpsets.last, ")") : ""));
}

}  // namespace weebill::formats::onnx
