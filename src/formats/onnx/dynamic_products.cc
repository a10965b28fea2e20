#include "formats/onnx/dynamic_products.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace weebill::formats::onnx {
namespace {

using Fusion = NodeMessage::Fusion;

class Fuser {
 public:
  explicit Fuser(GraphMessage& graph) {
    for (NodeMessage& node : graph.nodes) {
      for (const std::string_view name : node.outputs)
        is_sound_ &= name.empty() || producers_.emplace(name, &node).second;
      for (const std::string_view name : names_read(node)) ++readers_[name];
    }
    for (const ValueMessage& output : graph.outputs) ++readers_[output.port.name];
  }

  void visit(NodeMessage& node) {
    if (!is_sound_ || node.fusion != Fusion::kNone) return;
    if (node.domain == "com.microsoft" && node.type == "MatMulIntegerToFloat") take_reals(node, 2, 4);
    if (node.domain == "com.microsoft" && node.type == "QAttention") take_reals(node, 3, 6);
    for (size_t side = 0; side < 2 && is(&node, "Mul", 2); ++side) fuse(node, node.inputs[side], node.inputs[1 - side]);
  }

 private:
  static bool is(const NodeMessage* node, std::string_view type, size_t fewest_inputs) {
    return node != nullptr && node->domain.empty() && node->type == type && node->fusion == Fusion::kNone &&
           node->inputs.size() >= fewest_inputs && !node->outputs.empty();
  }

  NodeMessage* producer(std::string_view name) const {
    const auto found = producers_.find(name);
    return found == producers_.end() ? nullptr : found->second;
  }

  NodeMessage* private_producer(std::string_view name) { return readers_[name] == 1 ? producer(name) : nullptr; }

  /// The DynamicQuantizeLinear that gives all three, or NULL.
  const NodeMessage* quantizer_of(std::string_view bytes, std::string_view scale, std::string_view zero_point) const {
    const NodeMessage* node = producer(bytes);
    return is(node, "DynamicQuantizeLinear", 1) && !scale.empty() && !zero_point.empty() &&
                   node->outputs == std::vector{bytes, scale, zero_point}
               ? node
               : nullptr;
  }

  /// For a node that has its first input's scale and zero point at these places.
  void take_reals(NodeMessage& node, size_t scale, size_t zero_point) {
    std::vector<std::string_view> inputs = node.inputs;
    const NodeMessage* const source =
        zero_point < inputs.size() ? quantizer_of(inputs[0], inputs[scale], inputs[zero_point]) : nullptr;
    if (source == nullptr) return;
    inputs[0] = source->inputs[0];
    inputs[scale] = inputs[zero_point] = "";
    rewire(node, std::move(inputs));
  }

  void fuse(NodeMessage& scaling, std::string_view sums, std::string_view scales) {
    NodeMessage* const cast = private_producer(sums);
    const NodeMessage* const both = producer(scales);
    const auto is_to_float = [](const AttributeMessage& attribute) {
      return attribute.name == "to" && attribute.integers == Integers{facts(Element::kFloat).onnx_code};
    };
    if (!is(cast, "Cast", 1) || std::ranges::none_of(cast->attributes, is_to_float) || !is(both, "Mul", 2)) return;
    NodeMessage* product = private_producer(cast->inputs[0]);
    NodeMessage* const sum = is(product, "Add", 2) ? product : nullptr;
    if (sum != nullptr) product = private_producer(sum->inputs[0]);
    if (!is(product, "MatMulInteger", 3) && !is(product, "ConvInteger", 3)) return;
    const std::vector<std::string_view>& given = product->inputs;
    for (size_t side = 0; side < 2; ++side) {
      const NodeMessage* const source = quantizer_of(given[0], both->inputs[side], given[2]);
      if (source == nullptr) continue;
      rewire(*product, {source->inputs[0], given[1], "", given.size() > 3 ? given[3] : "", both->inputs[1 - side]});
      if (sum != nullptr) return add_last(*sum, *cast, scaling);
      product->outputs = {scaling.outputs[0]};
      producers_[scaling.outputs[0]] = product;
      absorb(scaling);
      return;
    }
  }

  /// Older quantizers add a bias in integers. (product + bias) × scale is product × scale + bias × scale.
  void add_last(NodeMessage& sum, NodeMessage& cast, NodeMessage& scaling) {
    std::swap(sum.inputs[1], cast.inputs[0]);
    std::swap(sum.outputs[0], scaling.outputs[0]);
    std::swap(producers_[sum.outputs[0]], producers_[scaling.outputs[0]]);
  }

  void rewire(NodeMessage& node, std::vector<std::string_view> inputs) {
    for (const std::string_view name : inputs) ++readers_[name];
    node.fusion = Fusion::kDynamicProduct;
    for (const std::string_view name : std::exchange(node.inputs, std::move(inputs))) release(name);
  }

  void absorb(NodeMessage& node) {
    node.fusion = Fusion::kAbsorbed;
    node.outputs.clear();
    for (const std::string_view name : std::exchange(node.inputs, {})) release(name);
  }

  /// The pieces of the pattern go once nothing reads them. Those are few, which bounds the recursion.
  void release(std::string_view name) {
    --readers_[name];
    NodeMessage* const node = producer(name);
    if (node == nullptr ||
        std::ranges::any_of(node->outputs, [&](std::string_view output) { return readers_[output] != 0; }))
      return;
    if (depth_ < 3 && (is(node, "DynamicQuantizeLinear", 1) || is(node, "Cast", 1) || is(node, "Mul", 2))) {
      ++depth_;
      absorb(*node);
      --depth_;
    }
  }

  std::unordered_map<std::string_view, NodeMessage*> producers_;
  std::unordered_map<std::string_view, size_t> readers_;
  /// False if two nodes write one name, which the importer will refuse.
  bool is_sound_ = true;
  size_t depth_ = 0;
};

using Quantizers = std::unordered_map<std::string_view, const NodeMessage*>;

/// The branch then fuses it, and nothing quantizes for a branch that isn't taken.
void copy_quantizers(const Quantizers& outer, GraphMessage& branch) {
  std::unordered_set<std::string_view> own;
  for (const ValueMessage& input : branch.inputs) own.insert(input.port.name);
  for (const TensorMessage& initializer : branch.initializers) own.insert(initializer.name);
  for (const NodeMessage& node : branch.nodes) own.insert(node.outputs.begin(), node.outputs.end());
  const auto is_hidden = [&](std::string_view name) { return own.contains(name); };
  for (size_t index = 0, count = branch.nodes.size(); index < count; ++index) {
    const auto found = branch.nodes[index].inputs.empty() ? outer.end() : outer.find(branch.nodes[index].inputs[0]);
    if (found == outer.end()) continue;
    const NodeMessage& quantizer = *found->second;
    if (std::ranges::any_of(quantizer.inputs, is_hidden) || std::ranges::any_of(quantizer.outputs, is_hidden)) continue;
    own.insert(quantizer.outputs.begin(), quantizer.outputs.end());
    branch.nodes.push_back(quantizer);
  }
}

}  // namespace

void fuse_dynamic_products(GraphMessage& graph) {
  Quantizers quantizers;
  for (const NodeMessage& node : graph.nodes) {
    if (node.type == "DynamicQuantizeLinear" && node.domain.empty() && node.attributes.empty() && !node.outputs.empty())
      quantizers[node.outputs[0]] = &node;
  }
  for (NodeMessage& node : graph.nodes) {
    for (AttributeMessage& attribute : node.attributes) {
      for (GraphMessage& branch : attribute.graphs) {
        if (!quantizers.empty()) copy_quantizers(quantizers, branch);
        fuse_dynamic_products(branch);
      }
    }
  }
  if (std::ranges::count(graph.nodes, "DynamicQuantizeLinear", &NodeMessage::type) == 0) return;
  Fuser fuser(graph);
  for (NodeMessage& node : graph.nodes) fuser.visit(node);
}

}  // namespace weebill::formats::onnx
