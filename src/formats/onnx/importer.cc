#include "formats/onnx/importer.h"

#include <algorithm>
#include <unordered_set>

#include "formats/common/sorting.h"
#include "formats/importers.h"
#include "formats/onnx/dynamic_products.h"
#include "formats/onnx/functions.h"
#include "formats/onnx/metadata.h"
#include "formats/onnx/operators/operators.h"
#include "graph/primitives/dequantize.h"
#include "model/constants.h"

namespace weebill::formats::onnx {
namespace {

void require_port_type(const Port& port, Element element) {
  if (element == Element::kBFloat16 || element == Element::kInt4)
    unsupported("\"", port.name, "\" is ", facts(element).name, ", which is not supported as an input or an output");
}

}  // namespace

void Importer::import_main() {
  const GraphMessage& graph = message_.graph;
  const Frame frame;
  NameScope names;
  bind_initializers(graph, names);
  bind_inputs(names);
  for (const ValueMessage& output : graph.outputs) ++reads_left_[output.port.name];
  for (size_t index = 0; const Tensor tensor : translate(graph, {&frame, &names})) {
    const ValueMessage& output = graph.outputs[index++];
    if (output.type != 0 && element_of(output.type) != tensor.element())
      refuse("the output \"", output.port.name, "\" is ", tensor.type().text().c_str(), ", and is declared otherwise");
    require_port_type(output.port, tensor.element());
    Port& port = model_.outputs.emplace_back(output.port);
    port.id = builder_.output(tensor).id();
    if (!port.shape.has_rank()) port.shape = tensor.shape();
  }
}

Tensors Importer::import_branch(const GraphMessage& graph) {
  NameScope names(place_.names);
  bind_initializers(graph, names);
  return translate(graph, {place_.frame, &names});
}

Tensor Importer::note_move(Tensor moved, MovedTable from) {
  const Tensor table = from.table;
  if (table.is_constant() && table.type().bits() == 8 && table.shape().has_rank(2) &&
      table.shape().elements() >= graph::kFewestTiedWeights)
    moved_tables[moved] = from;
  return moved;
}

void Importer::bind_inputs(NameScope& names) {
  // Before it, every initializer had to be listed among the inputs, and was a constant all the same.
  constexpr int64_t kFirstVersionWithDefaults = 4;
  std::unordered_set<std::string_view> seen;
  for (const ValueMessage& input : message_.graph.inputs) {
    if (!seen.insert(input.port.name).second) continue;
    const bool has_default = names.contains(input.port.name);
    if (has_default && (message_.ir_version < kFirstVersionWithDefaults || !has_element(input.type))) continue;
    const Type type{element_of(input.type)};
    if (has_default && type.element == Element::kBFloat16) continue;
    require_port_type(input.port, type.element);
    if (has_default) {
      const size_t index = model_.optional_inputs.size();
      model_.keeps_files = true;
      model_.optional_inputs.push_back({input.port, type});
      if (index >= model_.variant.is_fed.size() || !model_.variant.is_fed[index]) continue;
      const Tensor fallback = names.find(input.port.name);
      if (!fallback.is_constant() || fallback.type() != type ||
          graph::shapes_differ(fallback.shape(), input.port.shape))
        refuse("the initializer of the input \"", input.port.name, "\" is not of its type and shape, or is too large");
      model_.optional_inputs.back().fallback = fallback.value();
    }
    const Tensor tensor = builder_.input(type, input.port.shape);
    names.bind(input.port.name, tensor);
    (has_default ? model_.optional_inputs.back().port : model_.inputs.emplace_back(input.port)).id = tensor.id();
  }
  // With other inputs, the graph may read tensors that it now has no use for.
  if (model_.keeps_files) {
    for (const std::string_view location : message_.external_locations) tensors_.external_file(location);
  }
}

void Importer::bind_initializers(const GraphMessage& graph, NameScope& names) {
  for (const TensorMessage& initializer : graph.initializers)
    names.bind_lazily(initializer.name, [this, &initializer] { return constant(initializer); });
}

Tensors Importer::translate(const GraphMessage& graph, Place place) {
  // A refusal within a branch may be caught.
  const struct Return {
    Place& current;
    Place outer;
    ~Return() { current = outer; }
  } at_end{place_, std::exchange(place_, place)};
  std::vector<NamedNode> nodes;
  nodes.reserve(graph.nodes.size());
  for (const NodeMessage& node : graph.nodes) nodes.push_back({node.name, names_read(node), node.outputs});
  const bool is_main = &graph == &message_.graph;
  for (size_t index = 0; is_main && index < nodes.size(); ++index) {
    for (const std::string_view read : nodes[index].inputs) ++reads_left_[read];
  }
  for (const size_t index : topological_order(nodes)) {
    const NodeMessage& node = graph.nodes[index];
    const std::string name = joined(place.frame->prefix, node.name);
    builder_.at_node(name, node.type, [&] {
      // Even a branch that is never taken must name values that exist.
      for (const std::string_view read : nodes[index].inputs) {
        if (!read.empty()) place.names->require(read);
      }
      if (node.fusion != NodeMessage::Fusion::kAbsorbed) translate(node, name);
    });
    if (is_main) free_spent_constants(nodes[index].inputs);
  }
  Tensors outputs;
  for (const ValueMessage& output : graph.outputs) outputs.push_back(place.names->find(output.port.name));
  return outputs;
}

/// Folding may copy each weight several times. Those that it has done with go in batches, which keeps the time linear.
void Importer::free_spent_constants(std::span<const std::string_view> just_read) {
  constexpr size_t kBatchBytes = size_t{16} << 20;
  constexpr size_t kBytesPerValue = 1024;
  for (const std::string_view name : just_read) {
    if (--reads_left_[name] == 0) reads_left_.erase(name);
  }
  const Array<graph::Value>& values = model_.graph.values;
  for (; counted_values_ < values.size(); ++counted_values_)
    folded_bytes_ += values[counted_values_].storage ? values[counted_values_].storage->capacity() : 0;
  // A function's constants are read at each call, and those in other files may overlap.
  if (folded_bytes_ < kBatchBytes + kBytesPerValue * (message_.graph.nodes.size() + builder_.value_count()) ||
      !message_.functions.empty() || !message_.external_locations.empty())
    return;
  folded_bytes_ = 0;
  HeldValues held;
  const auto hold = [&](Tensor tensor) { held.insert(tensor ? &tensor.value() : nullptr); };
  for (const auto& [name, count] : reads_left_) hold(place_.names->peek(name));
  for (const auto& [message, tensor] : tensors_.constants())
    hold(reads_left_.contains(message->name) ? tensor : Tensor());
  for (const auto& [moved, from] : moved_tables) std::ranges::for_each(std::array{from.table, from.rows}, hold);
  for (const auto& [narrow, wide] : unrounded_) hold(wide);
  free_unread_constants(model_, held);
}

void Importer::translate(const NodeMessage& node, std::string_view name) {
  Tensors inputs;
  for (const std::string_view input : node.inputs)
    inputs.push_back(input.empty() ? Tensor() : place_.names->find(input));
  const FunctionMessage* function = find_function(message_, node);
  const Tensors results = function != nullptr ? call_function(*function, node, name, std::move(inputs))
                                              : call_operator(node, std::move(inputs));
  for (size_t index = 0; index < node.outputs.size(); ++index) {
    if (node.outputs[index].empty()) continue;
    if (index >= results.size() || !results[index]) unsupported("its output ", index, " is not supported");
    place_.names->bind(node.outputs[index], results[index]);
  }
}

/// One that refers to an attribute that the function's caller left out is left out too, unless it has a default.
Attributes Importer::attributes_of(const NodeMessage& node) const {
  const Frame& frame = *place_.frame;
  Attributes attributes;
  for (const AttributeMessage& attribute : node.attributes) {
    if (attribute.reference.empty()) {
      attributes.emplace(attribute.name, &attribute);
    } else if (frame.function == nullptr) {
      refuse("its attribute ", attribute.name, " refers to another, outside any function");
    } else if (frame.attributes.contains(attribute.reference)) {
      attributes.emplace(attribute.name, frame.attributes.at(attribute.reference));
    } else if (frame.function->defaults.contains(attribute.reference)) {
      attributes.emplace(attribute.name, &frame.function->defaults.at(attribute.reference));
    }
  }
  return attributes;
}

Tensors Importer::call_function(const FunctionMessage& function, const NodeMessage& node, std::string_view name,
                                Tensors inputs) {
  constexpr size_t kLongestPrefix = 100;
  const GraphMessage& body = function.body;
  if (inputs.size() > body.inputs.size() || node.outputs.size() > body.outputs.size())
    refuse("its function has only ", body.inputs.size(), " inputs and ", body.outputs.size(), " outputs");
  const Frame frame{&function, attributes_of(node), name.size() > kLongestPrefix ? "" : joined(name, "/")};
  for (const auto& [attribute, message] : frame.attributes) {
    if (!message->graphs.empty()) unsupported("a graph as a function's attribute, ", attribute, ", is not supported");
  }
  NameScope names;
  inputs.resize(body.inputs.size());
  for (size_t index = 0; index < inputs.size(); ++index) names.bind(body.inputs[index].port.name, inputs[index]);
  return translate(body, {&frame, &names});
}

Tensors Importer::call_operator(const NodeMessage& node, Tensors inputs) {
  const int64_t version = version_of(message_, place_.frame->function, node);
  const Translation& translation = *registry().find(node.domain, node.type, version);
  const Halves halves = translation.halves;
  Call call(*this, builder_, node, version, std::move(inputs), attributes_of(node));
  const Tensor typical = call[halves == Halves::kLikeSecondInput ? 1 : halves == Halves::kLikeThirdInput ? 2 : 0];
  const auto is_narrow = [&](Tensor x) {
    return halves != Halves::kKept && x && x.type().is_real() && x.type().bits() == 16;
  };
  const bool narrows = is_narrow(typical);
  for (Tensor& input : call.inputs) {
    if (input && input.element() == Element::kInt4 && !translation.takes_nibbles)
      unsupported("an input has 4 bits, which is not supported");
    if (is_narrow(input)) input = unrounded_.contains(input) ? unrounded_[input] : widen(input);
  }
  Tensors results = translation.translate(call);
  call.refuse_unread_attributes();
  for (size_t index = 0; narrows && index < results.size(); ++index) {
    const Tensor wide = results[index];
    if (!call.wants(index) || !wide || wide.element() != Element::kFloat) continue;
    if (index == 0 || halves != Halves::kOnlyFirstOutput)
      unrounded_[results[index] = cast(wide, typical.element())] = wide;
  }
  return results;
}

}  // namespace weebill::formats::onnx

void weebill::formats::import_onnx(Model& model, const std::string& path, bool optimizes) {
  onnx::ModelMessage message = onnx::parse(model.files[0].bytes());
  onnx::require_translatable(message);
  if (optimizes) onnx::fuse_dynamic_products(message.graph);
  model.format = "ONNX";
  onnx::Importer(model, message, path).import_main();
  onnx::read_metadata(model, model.files[0].bytes());
}
