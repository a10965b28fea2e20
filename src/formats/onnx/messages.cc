#include "formats/onnx/messages.h"

#include <algorithm>
#include <unordered_set>

#include "formats/common/protobuf.h"
#include "graph/primitives/support/numbers.h"

namespace weebill::formats::onnx {
namespace {

using namespace protobuf;

std::string_view domain_named(std::string_view name) { return name == "ai.onnx" ? "" : name; }

class Parser {
 public:
  /// A message that is given in several parts is their sum.
  GraphMessage graph(std::string_view message, GraphMessage result = {}) {
    if (depth_++ > kMaxNesting) unsupported("graphs are nested deeper than the limit of ", kMaxNesting);
    for_each_field(message, [&](const Field& field) {
      if (field.number() == 1) result.nodes.push_back(node(field.bytes()));
      if (field.number() == 5) result.initializers.push_back(tensor(field.bytes()));
      if (field.number() == 11) result.inputs.push_back(value(field.bytes()));
      if (field.number() == 12) result.outputs.push_back(value(field.bytes()));
      if (field.number() == 15) result.initializers.push_back(sparse_tensor(field.bytes()));
    });
    --depth_;
    return result;
  }

  void add_function(std::string_view message, ModelMessage& model) {
    count();
    FunctionMessage result;
    for_each_field(message, [&](const Field& field) {
      if (field.number() == 4 || field.number() == 5) {
        count();
        (field.number() == 4 ? result.body.inputs : result.body.outputs).push_back({{std::string(field.bytes())}});
      }
      if (field.number() == 7) result.body.nodes.push_back(node(field.bytes()));
      if (field.number() == 9) add_opset(field.bytes(), result.opsets);
      if (field.number() != 11) return;
      const AttributeMessage fallback = attribute(field.bytes());
      if (!fallback.graphs.empty())
        unsupported("a graph as a function's attribute, ", fallback.name, ", is not supported");
      result.defaults[fallback.name] = fallback;
    });
    const std::array key = {domain_named(find_bytes(message, 10)), find_bytes(message, 1), find_bytes(message, 13)};
    if (!model.functions.emplace(key, std::move(result)).second) refuse("it has two functions named ", key[1]);
  }

  void add_opset(std::string_view message, Opsets& opsets) {
    count();
    opsets[domain_named(find_bytes(message, 1))] = find_integer(message, 2);
  }

  std::set<std::string_view> external_locations;

 private:
  /// An empty message of two bytes takes far more here.
  void count() {
    if (++messages_ > 4 * kMaxNodes || nodes_ > kMaxNodes)
      unsupported("the model is past the limit of ", kMaxNodes, " nodes");
  }

  TensorMessage tensor(std::string_view message) {
    count();
    TensorMessage result;
    result.encoded = message;
    for_each_field(message, [&](const Field& field) {
      if (field.number() == 1) field.each_integer([&](int64_t size) { result.sizes.push_back(size); });
      if (field.number() == 2) result.type = field.integer();
      if (field.number() == 8) result.name = field.bytes();
      if (field.number() == 9) result.raw = field.bytes();
      if (field.number() == 13) result.external[find_bytes(field.bytes(), 1)] = find_bytes(field.bytes(), 2);
      if (field.number() == 14) result.is_external = field.integer() == 1;
    });
    if (result.is_external) external_locations.insert(result.external["location"]);
    return result;
  }

  TensorMessage sparse_tensor(std::string_view message) {
    TensorMessage result;
    result.sparse_parts = {tensor(find_bytes(message, 1)), tensor(find_bytes(message, 2))};
    result.name = result.sparse_parts[0].name;
    for_each_field(message, [&](const Field& field) {
      if (field.number() == 3) field.each_integer([&](int64_t size) { result.sizes.push_back(size); });
    });
    return result;
  }

  AttributeMessage attribute(std::string_view message) {
    count();
    AttributeMessage result;
    for_each_field(message, [&](const Field& field) {
      if (field.number() == 1) result.name = field.bytes();
      if (field.number() == 2 || field.number() == 7)
        field.each_real([&](float number) { result.floats.push_back(number); });
      if (field.number() == 3 || field.number() == 8)
        field.each_integer([&](int64_t number) { result.integers.push_back(number); });
      if (field.number() == 4 || field.number() == 9) result.strings.push_back(field.bytes());
      if (field.number() == 5) result.tensors.push_back(tensor(field.bytes()));
      if (field.number() == 6) result.graphs.push_back(graph(field.bytes()));
      if (field.number() == 14) result.integers = type_of(field.bytes());
      if (field.number() == 21) result.reference = field.bytes();
      if (field.number() == 22) result.tensors.push_back(sparse_tensor(field.bytes()));
    });
    return result;
  }

  static Integers type_of(std::string_view message) {
    const std::string_view item = find_bytes(find_bytes(message, 4), 1);
    return {find_integer(find_bytes(item.empty() ? message : item, 1), 1), item.empty() ? 0 : 1};
  }

  NodeMessage node(std::string_view message) {
    ++nodes_;
    count();
    NodeMessage result;
    for_each_field(message, [&](const Field& field) {
      if (field.number() == 1) result.inputs.push_back(field.bytes());
      if (field.number() == 2) result.outputs.push_back(field.bytes());
      if (field.number() == 3) result.name = field.bytes();
      if (field.number() == 4) result.type = field.bytes();
      if (field.number() == 5) result.attributes.push_back(attribute(field.bytes()));
      if (field.number() == 7) result.domain = domain_named(field.bytes());
      if (field.number() == 8) result.overload = field.bytes();
    });
    if (result.name.empty() && !result.outputs.empty()) result.name = result.outputs[0];
    return result;
  }

  ValueMessage value(std::string_view message) {
    count();
    ValueMessage result{{std::string(find_bytes(message, 1))}};
    for_each_field(find_bytes(find_bytes(message, 2), 1), [&](const Field& field) {
      if (field.number() == 1) result.type = field.integer();
      if (field.number() == 2) read_shape(field.bytes(), result.port);
    });
    return result;
  }

  static void read_shape(std::string_view message, Port& port) {
    Shape shape;
    port.symbols.clear();
    for_each_field(message, [&](const Field& axis) {
      if (axis.number() != 1) return;
      if (shape.rank == kMaxRank) unsupported("\"", port.name, "\" has more dimensions than the limit of ", kMaxRank);
      size_t size = kUnknown;
      for_each_field(axis.bytes(), [&](const Field& field) {
        size = field.number() == 1 && field.integer() >= 0 ? graph::to_size(field.integer()) : size;
      });
      shape.push(size);
      port.symbols.emplace_back(find_bytes(axis.bytes(), 2));
    });
    port.shape = shape;
  }

  size_t depth_ = 0;
  size_t nodes_ = 0;
  size_t messages_ = 0;
};

}  // namespace

size_t TensorMessage::read_typed(const graph::Value* target) const {
  size_t count = 0;
  const size_t room = target == nullptr ? 0 : target->shape.elements();
  // FP16 and BF16 are stored as their bits.
  Element element = target == nullptr ? Element::kNone : target->type.element;
  if (facts(element).bits == 16) element = Element::kInt16;
  const auto take = [&](auto number) {
    if (count++ < room) graph::store_numbers(element, target->data, count - 1, 1, &number);
  };
  return refusing_damage("the ONNX model is", [&] {
    for_each_field(encoded, [&](const Field& field) {
      if (field.number() == 4) field.each_real(take);
      if (field.number() == 10) field.each_real<double>(take);
      if (field.number() == 5 || field.number() == 7 || field.number() == 11) field.each_integer(take);
    });
    return count;
  });
}

std::vector<std::string_view> names_read(const NodeMessage& node) {
  std::vector<std::string_view> names = node.inputs;
  for (const AttributeMessage& attribute : node.attributes) {
    for (const GraphMessage& graph : attribute.graphs) {
      std::unordered_set<std::string_view> own;
      for (const ValueMessage& input : graph.inputs) own.insert(input.port.name);
      for (const TensorMessage& initializer : graph.initializers) own.insert(initializer.name);
      for (const NodeMessage& inner : graph.nodes) own.insert(inner.outputs.begin(), inner.outputs.end());
      const auto read = [&](std::string_view name) {
        if (own.insert(name).second) names.push_back(name);
      };
      for (const NodeMessage& inner : graph.nodes) std::ranges::for_each(names_read(inner), read);
      for (const ValueMessage& output : graph.outputs) read(output.port.name);
    }
  }
  return names;
}

ModelMessage parse(std::string_view bytes) {
  return refusing_damage("the ONNX model is", [&] {
    ModelMessage model;
    Parser parser;
    for_each_field(bytes, [&](const Field& field) {
      if (field.number() == 1) model.ir_version = field.integer();
      if (field.number() == 7) model.graph = parser.graph(field.bytes(), std::move(model.graph));
      if (field.number() == 8) parser.add_opset(field.bytes(), model.opsets);
      if (field.number() == 25) parser.add_function(field.bytes(), model);
    });
    if (model.graph.outputs.empty()) refuse("the ONNX model has no graph with outputs: it may be truncated");
    constexpr int64_t kFirstVersionWithOpsets = 3;
    if (model.ir_version > 0 && model.ir_version < kFirstVersionWithOpsets) model.opsets.try_emplace("", 1);
    model.external_locations = std::move(parser.external_locations);
    return model;
  });
}

}  // namespace weebill::formats::onnx
