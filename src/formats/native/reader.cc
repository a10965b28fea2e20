#include <algorithm>
#include <map>
#include <set>

#include "formats/native/container.h"
#include "formats/native/native.h"
#include "graph/passes/passes.h"
#include "graph/primitives/unary.h"
#include "graph/schedule.h"
#include "graph/step.h"
#include "model/catalog.h"
#include "model/refusal.h"
#include "native_generated.h"

namespace weebill::formats::native {

namespace {

using graph::PartialShape;
using graph::Scaling;
using graph::Shape;
using graph::Source;
using graph::Value;
using graph::ValueId;

void verify(bool condition, const char* part) {
  if (!condition) refuse("it is damaged: ", part, " makes no sense");
}

/// The verifier makes sure only that a vector's elements are aligned to four bytes.
template <class T>
std::vector<T> copy_of(const flatbuffers::Vector<T>* vector) {
  std::vector<T> items(vector == nullptr ? 0 : vector->size());
  if (!items.empty()) std::memcpy(items.data(), vector->Data(), items.size() * sizeof(T));
  return items;
}

PartialShape shape_of(const flatbuffers::Vector<int64_t>* sizes) {
  if (sizes == nullptr) return PartialShape::unranked();
  verify(sizes->size() <= kMaxRank, "a rank");
  Shape shape;
  for (const int64_t size : copy_of(sizes)) shape.push(size < 0 ? graph::kUnknown : graph::to_size(size));
  return shape;
}

class Reader {
 public:
  Reader(Model& model, const Container& container)
      : model_(model), weights_(container.weights), allowance_(kMaxNodes + 4 * uint64_t{container.index.size()}) {}

  void read(const schema::Model& file) {
    model_.operators.push_back({"", "input or output"});
    read_graph(*file.graph(), model_.graph, 0);
    read_ports(*file.inputs(), model_.inputs, [](const Value& value) { return value.source == Source::kInput; });
    read_ports(*file.outputs(), model_.outputs, [](const Value& value) { return value.is_output; });
    for (Port& input : model_.inputs) input.shape = model_.graph.values[input.id].allowed_shape();
    if (file.metadata() == nullptr) return;
    for (const schema::Metadata* entry : *file.metadata())
      model_.add_metadata(text(entry->key()), text(entry->value()));
  }

 private:
  /// Tables may share their parts, so a small file can describe a great deal.
  void spend(size_t items) {
    verify(items <= allowance_, "the graph's size");
    allowance_ -= items;
  }

  template <class IsListed>
  void read_ports(const flatbuffers::Vector<flatbuffers::Offset<schema::Port>>& tables, std::vector<Port>& ports,
                  IsListed is_listed) {
    const Array<Value>& values = model_.graph.values;
    std::vector<bool> is_taken(values.size());
    for (const schema::Port* table : tables) {
      const ValueId id = table->value();
      verify(id < values.size() && is_listed(values[id]) && !is_taken[id] && table->symbols()->size() <= kMaxRank,
             "an input or an output");
      is_taken[id] = true;
      Port& port =
          ports.emplace_back(Port{text(table->name()), id, shape_of(table->shape()), {}, text(table->alias())});
      for (const flatbuffers::String* symbol : *table->symbols()) port.symbols.push_back(text(symbol));
    }
    verify(std::cmp_equal(std::ranges::count_if(values, is_listed), ports.size()), "the list of inputs or outputs");
  }

  std::string text(const flatbuffers::String* string) {
    spend(string->size());
    return string->str();
  }

  graph::Type type_of(const schema::Value& table, const PartialShape& shape) {
    graph::Type type{facts_of_number(table.element()).element};
    verify(type.bits() >= 8 && type.element != Element::kBFloat16, "a type");
    if (table.scales() == nullptr) return type;
    const std::span scales(table.scales()->data(), table.scales()->size());
    spend(scales.size());
    verify(is_valid_quantization(type.element, table.zero_point(), scales), "a quantization");
    if (scales.size() == 1) return {type.element, Scaling::kPerTensor, 0, table.zero_point(), scales[0]};
    verify(table.source() == schema::Source::Constant && shape.size(table.axis()) == scales.size(), "a list of scales");
    return {type.element, Scaling::kPerChannel, table.axis(), table.zero_point(), 1, 0, scales.data()};
  }

  void find_contents(const schema::Value& table, Value& value) {
    const size_t bytes = value.bytes().value() / (table.is_halved() ? 2 : 1);
    verify(table.offset() % Header::kAlignment == 0 && table.offset() <= weights_.size() &&
               bytes <= weights_.size() - table.offset(),
           "a constant's place");
    value.data = const_cast<char*>(weights_.data()) + table.offset();
    if (table.is_halved()) {
      verify(value.type == graph::Type{Element::kFloat}, "a halved constant");
      Shared<Buffer>& storage = widened_[{table.offset(), bytes}];
      if (!storage) storage = widen(value.data, value.shape.elements());
      value.storage = storage;
      value.data = storage->data();
    }
    model_.constants.push_back(value.data);
  }

  Shared<Buffer> widen(void* halves, size_t count) {
    verify((widened_elements_ += count) <= weights_.size(), "the size of the constants");
    graph::Graph conversion;
    ValueId ids[2];
    require(conversion.add_value({{Element::kHalf}, {count}, Source::kConstant}, ids[0]));
    require(conversion.add_value({{Element::kFloat}, {}}, ids[1]));
    require(conversion.add_node(graph::kUnary, {xnn_unary_convert, {}}, {ids[0]}, {ids[1]}));
    conversion[0].input().data = halves;
    Owned<graph::Step> step;
    require(evaluate(conversion[0], {}, Threads(nullptr), step));
    return conversion[0].output().storage;
  }

  Value value_of(const schema::Value& table) {
    verify(table.source() <= schema::Source::State, "a value's source");
    const auto source = static_cast<Source>(table.source());
    const PartialShape shape = source == Source::kNode ? PartialShape::unranked() : shape_of(table.shape());
    Value value = source == Source::kInput ? Value::input(type_of(table, shape), shape)
                                           : Value(type_of(table, shape), shape, source);
    verify(source == Source::kNode || source == Source::kInput || shape.is_known(), "a shape");
    require_bounded(model_.graph, value);
    value.is_output = table.is_output();
    value.saved_to = static_cast<ValueId>(table.saved_to());
    verify(source == Source::kNode || !value.is_kept(), "an output");
    if (value.is_constant()) find_contents(table, value);
    return value;
  }

  void read_graph(const schema::Graph& table, graph::Graph& graph, size_t depth) {
    if (depth > kMaxNesting) unsupported("graphs are nested deeper than the limit of ", kMaxNesting);
    graph.memory_limit = model_.graph.memory_limit;
    for (const schema::Graph* inner : *table.nested()) {
      require(graph.nested.push({}));
      require(graph.nested.back().ensure("a nested graph"));
      read_graph(*inner, *graph.nested.back(), depth + 1);
    }
    spend(1 + table.values()->size());
    require(graph.values.reserve(table.values()->size()));
    for (const schema::Value* value : *table.values()) require(graph.values.push(value_of(*value)));
    for (const Value& value : graph.values) {
      verify(value.saved_to == graph::kNoValue ||
                 (value.saved_to < graph.values.size() && graph.values[value.saved_to].source == Source::kState &&
                  graph.values[value.saved_to].type == value.type),
             "a piece of state");
    }
    for (const schema::Node* node : *table.nodes()) {
      const std::vector<double> attributes = copy_of(node->attributes());
      spend(attributes.size() + node->inputs()->size() + node->outputs()->size());
      if (model_.operators.size() > kMaxNodes) unsupported("the model is past the limit of ", kMaxNodes, " nodes");
      require(graph.origins.push(
          model_.operators.emplace_back(graph::Origin{node->name()->c_str(), node->type()->c_str()})));
      const std::string_view op = node->op()->string_view();
      add_catalog_node(graph, op, attributes, {node->inputs()->data(), node->inputs()->size()},
                       {node->outputs()->data(), node->outputs()->size()}, {node->min(), node->max()});
      for (const double index : std::span(attributes).first(op == "if" ? 2 : op == "scan" ? 1 : 0)) {
        verify(is_named_.emplace(&*graph.nested[static_cast<size_t>(index)]).second, "the use of a nested graph");
      }
    }
    require(graph::schedule(graph));
    for (size_t index = 0; index < graph.nodes.size(); ++index) require(graph[index].named(graph[index].infer()));
    require(graph::fuse_blocks(graph));
  }

  Model& model_;
  std::string_view weights_;
  uint64_t allowance_;
  uint64_t widened_elements_ = 0;
  std::map<std::pair<uint64_t, size_t>, Shared<Buffer>> widened_;
  /// A nested graph that several nodes named would be copied for each, at every depth.
  std::set<const graph::Graph*> is_named_;
};

}  // namespace

void read(Model& model, bool checks_weights) {
  if (!is_native(model.files[0].bytes())) refuse("it is not a .weebill model: `weebill convert` makes one");
  const Container container = open_container(model.aligned_bytes(), kVersion, checks_weights);
  flatbuffers::Verifier verifier(at<uint8_t>(container.index.data()),
                                 std::min<size_t>(container.index.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1),
                                 2 * kMaxNesting, 8 * kMaxNodes);
  verify(schema::VerifyModelBuffer(verifier), "its FlatBuffer");
  model.format = "Weebill";
  model.digest = container.digest;
  Reader(model, container).read(*schema::GetModel(container.index.data()));
}

}  // namespace weebill::formats::native
