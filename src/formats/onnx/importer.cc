// Walks an ONNX graph: names, order, constants and branches.
#include <algorithm>
#include <charconv>
#include <filesystem>
#include <unordered_map>

#include "formats/importers.h"
#include "formats/onnx/metadata.h"
#include "formats/onnx/operators/operators.h"
#include "graph/primitives/control_flow.h"

namespace weebill::formats::onnx {
namespace {

constexpr int64_t kOldestOpset = 7;

Results translate_if(Call& call);

const Registry<Translation>& registry() {
  static constexpr Translation kIf[] = {{"If", translate_if}};
  constexpr Domain kDefault = {"", {kOldestOpset, 29}};
  static const Registry<Translation> all = {
      {kDefault, activation_translations()},    {kDefault, arithmetic_translations()},
      {kDefault, constant_translations()},      {kDefault, convolution_translations()},
      {kDefault, einsum_translations()},        {kDefault, gather_translations()},
      {kDefault, gemm_translations()},          {kDefault, integer_gemm_translations()},
      {kDefault, normalization_translations()}, {kDefault, pooling_translations()},
      {kDefault, quantization_translations()},  {kDefault, recurrent_translations()},
      {kDefault, reduce_translations()},        {kDefault, reshape_translations()},
      {kDefault, resize_translations()},        {kDefault, slice_translations()},
      {kDefault, top_k_translations()},         {kDefault, kIf}};
  return all;
}

/// Calls visit(node) for a node and for all that are nested in it.
template <class Visit>
void walk(const NodeMessage& node, const Visit& visit) {
  visit(node);
  for (const AttributeMessage& attribute : node.attributes) {
    for (const GraphMessage& graph : attribute.graphs) {
      for (const NodeMessage& inner : graph.nodes) walk(inner, visit);
    }
  }
}

/// The names that a node reads, itself or in its branches.
std::vector<std::string_view> names_read(const NodeMessage& node) {
  std::vector<std::string_view> names;
  walk(node, [&](const NodeMessage& inner) {
    names.insert(names.end(), inner.inputs.begin(), inner.inputs.end());
    for (const AttributeMessage& attribute : inner.attributes) {
      for (const GraphMessage& graph : attribute.graphs) {
        for (const ValueMessage& output : graph.outputs) names.emplace_back(output.port.name);
      }
    }
  });
  return names;
}

/// Each node after those that it reads from, and otherwise in the file's order.
std::vector<const NodeMessage*> in_order(const std::vector<NodeMessage>& nodes) {
  std::unordered_map<std::string_view, size_t> producers;
  for (size_t index = 0; index < nodes.size(); ++index) {
    for (const std::string_view name : nodes[index].outputs) {
      if (!name.empty() && !producers.emplace(name, index).second) refuse("two nodes write \"", name, "\"");
    }
  }
  enum class Mark : uint8_t { kNew, kOpen, kPlaced };
  std::vector<Mark> marks(nodes.size());
  std::vector<const NodeMessage*> sorted;
  std::vector<std::pair<size_t, std::vector<std::string_view>>> path;
  const auto open = [&](size_t index) {
    if (marks[index] == Mark::kOpen) refuse("node \"", nodes[index].name, "\" lies on a cycle");
    if (marks[index] == Mark::kPlaced) return;
    marks[index] = Mark::kOpen;
    path.emplace_back(index, names_read(nodes[index]));
  };
  for (size_t root = 0; root < nodes.size(); ++root) {
    for (open(root); !path.empty();) {
      auto& [index, names] = path.back();
      if (names.empty()) {
        marks[index] = Mark::kPlaced;
        sorted.push_back(&nodes[index]);
        path.pop_back();
        continue;
      }
      const auto producer = producers.find(names.back());
      names.pop_back();
      // A branch may use the name of its node's output for a value of its own.
      if (producer != producers.end() && (producer->second != index || nodes[index].type != "If"))
        open(producer->second);
    }
  }
  return sorted;
}

bool lies_within(const std::filesystem::path& file, const std::filesystem::path& folder) {
  return std::ranges::mismatch(folder, file).in1 == folder.end();
}

}  // namespace

class Importer {
 public:
  Importer(Model& model, const std::string& path, int64_t opset)
      : model_(model), builder_(model), path_(path), opset_(opset) {}

  void import_main(const GraphMessage& graph) {
    const Level level(*this, graph);
    for (const ValueMessage& input : graph.inputs) {
      // Old exporters list the initializers among the inputs.
      if (levels_.back().contains(input.port.name)) continue;
      const Tensor tensor = builder_.input({element_of(input.type)}, input.port.shape);
      levels_.back()[input.port.name].tensor = tensor;
      model_.inputs.emplace_back(input.port).id = tensor.id();
    }
    for (size_t index = 0; const Tensor tensor : translate(graph)) {
      const ValueMessage& output = graph.outputs[index++];
      if (output.type != 0 && element_of(output.type) != tensor.element()) {
        refuse("the output \"", output.port.name, "\" is ", tensor.type().text().c_str(),
               ", and is declared otherwise");
      }
      Port& port = model_.outputs.emplace_back(output.port);
      port.id = builder_.output(tensor).id();
      if (!port.shape.has_rank()) port.shape = tensor.shape();
    }
  }

  Tensors import_branch(const GraphMessage& graph) {
    const Level level(*this, graph);
    return translate(graph);
  }

  Tensor constant(const TensorMessage& message) {
    const Type type{element_of(message.type)};
    const Shape shape = to_shape(message.sizes);
    if (message.is_external) return builder_.constant(type, shape, external_bytes(message));
    if (message.raw) return builder_.constant(type, shape, *message.raw);
    const size_t count = message.read_typed(nullptr);
    if (count != shape.elements())
      refuse("a constant of the shape ", shape.text().c_str(), " has ", count, " elements");
    const Tensor tensor = builder_.blank(type, shape);
    message.read_typed(&tensor.value());
    return tensor;
  }

  std::map<Tensor, Tensor> signed_twins;

 private:
  struct Binding {
    Tensor tensor;
    /// It becomes a constant when it is first read.
    const TensorMessage* initializer = nullptr;
  };

  /// A graph's own names, for as long as it is being translated.
  struct Level {
    Level(Importer& importer, const GraphMessage& graph) : levels(importer.levels_) {
      levels.emplace_back();
      for (const TensorMessage& initializer : graph.initializers) levels.back()[initializer.name] = {{}, &initializer};
    }
    ~Level() { levels.pop_back(); }
    Level(const Level&) = delete;

    std::deque<std::unordered_map<std::string_view, Binding>>& levels;
  };

  Tensor find(std::string_view name) {
    for (auto level = levels_.rbegin(); level != levels_.rend(); ++level) {
      const auto found = level->find(name);
      if (found == level->end()) continue;
      if (!found->second.tensor) found->second.tensor = constant(*found->second.initializer);
      return found->second.tensor;
    }
    refuse("nothing gives the value \"", name, "\"");
  }

  Tensors translate(const GraphMessage& graph) {
    for (const NodeMessage* node : in_order(graph.nodes))
      builder_.at_node(node->name, node->type, [&] { translate(*node); });
    Tensors outputs;
    for (const ValueMessage& output : graph.outputs) outputs.push_back(find(output.port.name));
    return outputs;
  }

  void translate(const NodeMessage& node) {
    const Translation& translation = *registry().find(node.domain, node.type, opset_);
    Call call(*this, builder_, node, opset_, {});
    for (const std::string_view name : node.inputs) call.inputs.push_back(name.empty() ? Tensor() : find(name));
    const Tensor typical = call[translation.halves == Halves::kLikeSecondInput ? 1 : 0];
    const bool keeps_halves = translation.halves == Halves::kKept;
    const bool narrows = !keeps_halves && typical && typical.element() == Element::kHalf;
    for (Tensor& input : call.inputs) {
      if (keeps_halves || !input || input.element() != Element::kHalf) continue;
      input = unrounded_.contains(input) ? unrounded_[input] : cast(input, Element::kFloat);
    }
    const Results results = translation.translate(call);
    call.refuse_unread_attributes();
    for (size_t index = 0; index < node.outputs.size(); ++index) {
      if (!call.wants(index)) continue;
      if (index >= results.size() || !results[index]) unsupported("its output ", index, " is not supported");
      const bool is_narrowed = narrows && results[index].element() == Element::kFloat &&
                               (index == 0 || translation.halves != Halves::kOnlyFirstOutput);
      const Tensor result = is_narrowed ? cast(results[index], Element::kHalf) : results[index];
      if (is_narrowed) unrounded_[result] = results[index];
      levels_.back()[node.outputs[index]] = {result};
    }
  }

  std::string_view external_bytes(const TensorMessage& message) {
    const auto entry = [&](std::string_view key) {
      return message.external.contains(key) ? message.external.at(key) : std::string_view();
    };
    const auto number = [&](std::string_view key, size_t value) {
      const std::string_view text = entry(key);
      if (!text.empty() && std::from_chars(text.begin(), text.end(), value).ptr != text.end())
        refuse("the ", key, " of external weights is \"", text, "\"");
      return value;
    };
    const std::string_view bytes = external_file(entry("location"));
    const size_t offset = number("offset", 0);
    const size_t length = number("length", subtract_or_zero(bytes.size(), offset));
    if (offset > bytes.size() || length > bytes.size() - offset)
      refuse("the file of weights \"", entry("location"), "\" is truncated");
    return bytes.substr(offset, length);
  }

  std::string_view external_file(std::string_view location) {
    namespace fs = std::filesystem;
    if (external_files_.contains(location)) return external_files_[location];
    if (path_.empty())
      refuse("its weights are in the file \"", location, "\", so the model must be loaded from a path");
    const fs::path relative = fs::path(location).lexically_normal();
    std::error_code error;
    const fs::path folder = fs::canonical(fs::absolute(path_, error).parent_path(), error);
    const bool stays_inside = !relative.empty() && relative.is_relative() && *relative.begin() != "..";
    const fs::path file = stays_inside ? fs::weakly_canonical(folder / relative, error) : fs::path();
    // A download cache links both the model and its weights into another folder.
    if (!stays_inside || !(lies_within(file, folder) || lies_within(file, fs::canonical(path_, error).parent_path()))) {
      refuse("the file of weights \"", location, "\" lies outside the model's folder");
    }
    try {
      return external_files_[location] = model_.add_file(file.string()).bytes();
    } catch (const Refusal& refusal) {
      refuse("the file of weights \"", location, "\" can't be read: ", refusal.sentence);
    }
  }

  Model& model_;
  Builder builder_;
  std::filesystem::path path_;
  int64_t opset_;
  std::deque<std::unordered_map<std::string_view, Binding>> levels_;
  std::map<std::string_view, std::string_view> external_files_;
  std::map<Tensor, Tensor> unrounded_;
};

Tensor constant_of(Call& call, const TensorMessage& message) { return call.importer.constant(message); }
std::map<Tensor, Tensor>& signed_twins(Call& call) { return call.importer.signed_twins; }

namespace {

Results translate_if(Call& call) {
  const auto& then_graphs = call.required("then_branch").graphs;
  const auto& else_graphs = call.required("else_branch").graphs;
  if (then_graphs.size() != 1 || else_graphs.size() != 1) refuse("a branch is no graph");
  if (const std::optional<double> known = call[0].number())
    return call.importer.import_branch(*known != 0 ? then_graphs[0] : else_graphs[0]);

  std::vector<Type> types;
  const auto import = [&](const GraphMessage& graph, const Tensors& inputs) {
    // The shapes that are known may be those for which the model never takes this branch.
    for (bool hides_sizes = false;; hides_sizes = true) {
      const Builder::Nesting nesting(call.builder);
      nesting.scope.hides_sizes = hides_sizes;
      try {
        for (const Tensor input : inputs) call.builder.borrow(nesting.scope, input);
        std::vector<Type> found;
        for (const Tensor output : call.importer.import_branch(graph))
          found.push_back(call.builder.output(output).type());
        types = found;
        return std::pair(&nesting.scope, nesting.index);
      } catch (const Refusal& refusal) {
        if (hides_sizes || refusal.status != xnn_status_invalid_parameter) throw;
        nesting.abandon();
      }
    }
  };
  // Both branches take all that either reads.
  const auto [then_scope, then_index] = import(then_graphs[0], {});
  const auto [else_scope, else_index] = import(else_graphs[0], then_scope->captured);
  Tensors inputs = {call[0]};
  for (const Tensor input : else_scope->captured) call.builder.borrow(*then_scope, inputs.emplace_back(input));
  if (types.empty()) refuse("its branches have no outputs");
  return call.builder.add(graph::kIf, {then_index, else_index}, inputs, types);
}

}  // namespace
}  // namespace weebill::formats::onnx

void weebill::formats::import_onnx(Model& model, const std::string& path) {
  const onnx::ModelMessage message = onnx::parse(model.files[0].bytes());
  MissingOperators missing;
  for (const onnx::NodeMessage& outer : message.graph.nodes) {
    onnx::walk(outer, [&](const onnx::NodeMessage& node) {
      onnx::registry().note_if_missing(node.domain, node.type, message.opset, node.name, missing);
    });
  }
  if (message.opset == 0) refuse("it names no ONNX opset: it may be truncated");
  if (message.opset < onnx::kOldestOpset)
    unsupported("the model is of ONNX opset ", message.opset, ", and the oldest supported is ", onnx::kOldestOpset);
  missing.refuse_any(joined("ONNX opset ", message.opset));
  model.format = "ONNX";
  onnx::Importer(model, path, message.opset).import_main(message.graph);
  onnx::read_metadata(model, model.files[0].bytes());
}
