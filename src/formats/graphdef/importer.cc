// Finds the nodes of a frozen graph that its outputs need, and has each translated.
#include <unordered_map>
#include <unordered_set>

#include "common/text.h"
#include "formats/common/cut.h"
#include "formats/graphdef/call.h"
#include "formats/importers.h"

namespace weebill::formats::graphdef {
namespace {

const Registry<Translation>& registry() {
  static const auto& operators = *new Registry<Translation>{
      {{}, elementwise_operators()}, {{}, layer_operators()}, {{}, move_operators()}, {{}, resize_operators()}};
  return operators;
}

/// A node's name and the number of its output, as in "x:1". "x" is "x:0".
struct Endpoint {
  explicit Endpoint(std::string_view text) : node(text) {
    const size_t colon = text.rfind(':');
    const std::optional<size_t> number =
        colon == std::string_view::npos ? std::nullopt : to_number<size_t>(text.substr(colon + 1));
    if (number) std::tie(node, output) = std::pair(text.substr(0, colon), *number);
  }
  auto operator<=>(const Endpoint&) const = default;

  Port port() const {
    const std::string full = joined(node, ":", output);
    return output == 0 ? Port{.name = std::string(node), .alias = full} : Port{full};
  }

  std::string_view node;
  size_t output = 0;
};

struct Node {
  std::string_view name;
  std::string_view type;
  /// Without the control inputs, which only order a run.
  std::vector<Endpoint> inputs;
  Message message;

  bool is_placeholder() const { return is_one_of(type, {"Placeholder", "PlaceholderV2"}); }
};

void require_frozen(const Node& node) {
  if (is_one_of(node.type, {"Variable", "VariableV2", "VarHandleOp", "ReadVariableOp", "ResourceGather"}))
    unsupported("node \"", node.name, "\" (", node.type,
                ") needs a variable, which is not supported. Freeze the graph, ",
                "as convert_variables_to_constants does");
  if (is_one_of(node.type, {"Switch", "Merge", "Enter", "Exit", "If", "StatelessIf", "Case", "StatelessCase", "While",
                            "StatelessWhile", "PartitionedCall", "StatefulPartitionedCall"}))
    unsupported("node \"", node.name, "\" (", node.type, ") is control flow, which is not supported. Name inputs and ",
                "outputs that leave it out, or convert the model to TFLite or ONNX");
}

class Importer {
 public:
  Importer(Model& model, const Message& graph)
      : builder_(model), version_(graph.message({"versions", 4}).integer({"producer", 1})) {
    graph.each_message({"node", 1}, [&](const Message& message) {
      Node& node = nodes_.emplace_back(Node{message.string({"name", 1}), message.string({"op", 2}), {}, message});
      if (node.name.empty() || !places_.emplace(node.name, nodes_.size() - 1).second)
        refuse(node.name.empty() ? "a node has no name" : joined("two nodes are named \"", node.name, "\""));
      for (const std::string_view input : message.strings({"input", 3})) {
        read_.insert(input.starts_with('^') ? input.substr(1) : node.inputs.emplace_back(input).node);
      }
    });
  }

  void run(const Cut& cut) {
    for (const Cut::Input& input : cut.inputs) add_start(input);
    std::vector<std::string_view> ends;
    ends.reserve(cut.outputs.size());
    for (const std::string& name : cut.outputs) ends.push_back(require_known(Endpoint(name)).node);
    for (const Node& node : nodes_) {
      const bool gives_result = !node.inputs.empty() && !is_one_of(node.type, {"Assert", "PlaceholderWithDefault"});
      if (cut.outputs.empty() && gives_result && !read_.contains(node.name)) ends.push_back(node.name);
    }
    if (ends.empty()) refuse("the model has no outputs");
    std::vector<std::string_view> roots;
    for (size_t index = 0; index < ends.size(); ++index) {
      if (!starts_.contains(Endpoint(cut.outputs.empty() ? ends[index] : cut.outputs[index])))
        roots.push_back(ends[index]);
    }
    for (const Node& node : nodes_) {
      if (cut.is_empty() && node.is_placeholder()) roots.push_back(node.name);
    }
    translate_what_gives(roots);
    for (const std::string& name : cut.outputs) add_output(builder_, Endpoint(name).port(), find(Endpoint(name)));
    for (size_t index = 0; cut.outputs.empty() && index < ends.size(); ++index) {
      Endpoint end(ends[index]);
      do add_output(builder_, end.port(), find(end));
      while (++end.output < results_[end.node].size());
    }
  }

 private:
  Endpoint require_known(Endpoint endpoint) const {
    if (!places_.contains(endpoint.node)) refuse_unknown_tensor(endpoint.node);
    return endpoint;
  }

  Tensor add_placeholder(const Node& node) {
    // Before it, a shape of no axes was any.
    constexpr int64_t kFirstVersionWithScalars = 22;
    Attributes attributes(node.message);
    Port port = Endpoint(node.name).port();
    port.shape = attributes.shape("shape");
    if (version_ < kFirstVersionWithScalars && node.type == "Placeholder" && port.shape.has_rank(0))
      port.shape = PartialShape::unranked();
    return add_input(builder_, port, {attributes.element("dtype")});
  }

  void add_start(const Cut::Input& input) {
    const Endpoint start = require_known(Endpoint(input.name));
    if (starts_.contains(start)) refuse("the input \"", input.name, "\" is named twice");
    const Node& node = nodes_[places_[start.node]];
    Port port = start.port();
    port.shape = input.shape;
    starts_[start] = node.type.starts_with("Placeholder")
                         ? add_placeholder(node)
                         : add_input(builder_, port, input.type.value_or(Type{type_read_from(start)}));
  }

  /// As its first reader has it.
  Element type_read_from(Endpoint start) const {
    const auto reader =
        std::ranges::find_if(nodes_, [&](const Node& node) { return !node.inputs.empty() && node.inputs[0] == start; });
    if (reader == nodes_.end()) return Element::kFloat;
    Attributes attributes(reader->message);
    return attributes.element(attributes.has("SrcT") ? "SrcT" : "T", Element::kFloat);
  }

  void translate_what_gives(std::span<const std::string_view> roots) {
    std::vector<NamedNode> named;
    for (const Node& node : nodes_) {
      named.push_back({node.name, {}, {&node.name, 1}});
      for (const Endpoint& input : node.inputs) {
        if (!starts_.contains(input)) named.back().inputs.push_back(input.node);
      }
    }
    keep_needed(named, needed_nodes(named, {}, roots));
    MissingOperators missing;
    for (const NamedNode& each : named) {
      const Node& node = nodes_[places_[each.name]];
      require_frozen(node);
      if (!node.is_placeholder()) registry().note_if_missing("", node.type, 0, node.name, missing);
    }
    missing.refuse_any("TensorFlow");
    // The inputs come in the file's order.
    std::ranges::sort(named, {}, [&](const NamedNode& each) {
      const size_t place = places_[each.name];
      return std::pair(!nodes_[place].is_placeholder(), place);
    });
    for (const size_t index : topological_order(named)) {
      const Node& node = nodes_[places_[named[index].name]];
      builder_.at_node(node.name, node.type, [&] { results_[node.name] = translate(node); });
    }
  }

  Tensor find(Endpoint endpoint) {
    if (starts_.contains(endpoint)) return starts_[endpoint];
    const Tensors& results = results_[require_known(endpoint).node];
    if (endpoint.output >= results.size())
      unsupported("output ", endpoint.output, " of \"", endpoint.node, "\" is not supported");
    return results[endpoint.output];
  }

  Tensors translate(const Node& node) {
    if (node.is_placeholder()) {
      const Endpoint own(node.name);
      return {starts_.contains(own) ? starts_[own] : add_placeholder(node)};
    }
    const Translation& translation = *registry().find("", node.type, 0);
    Call call{Attributes(node.message), builder_};
    std::optional<Element> narrow;
    for (const Endpoint& input : node.inputs) {
      Tensor& tensor = call.inputs.emplace_back(find(input));
      if (translation.keeps_types || !tensor.type().is_real() || tensor.type().bits() != 16) continue;
      narrow = tensor.element();
      tensor = widen(tensor);
    }
    Tensors results = translation.translate(call);
    call.refuse_unread();
    for (Tensor& result : results)
      result = result.element() == Element::kFloat && narrow ? cast(result, *narrow) : result;
    return results;
  }

  Builder builder_;
  int64_t version_;
  std::vector<Node> nodes_;
  std::unordered_map<std::string_view, size_t> places_;
  /// The nodes that others name.
  std::unordered_set<std::string_view> read_;
  /// The tensors that the user has made inputs.
  std::map<Endpoint, Tensor> starts_;
  std::unordered_map<std::string_view, Tensors> results_;
};

}  // namespace
}  // namespace weebill::formats::graphdef

void weebill::formats::import_graphdef(Model& model) {
  model.format = "TensorFlow";
  protobuf::refusing_damage("the GraphDef is", [&] {
    const protobuf::Document document(model.files[0].bytes());
    graphdef::Importer(model, document.root()).run(model.cut);
  });
}
