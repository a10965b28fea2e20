#include <map>

#include "common/half.h"
#include "formats/native/container.h"
#include "formats/native/native.h"
#include "model/catalog.h"
#include "model/refusal.h"
#include "model/version_1.h"
#include "native_generated.h"

namespace weebill::formats::native {

namespace {

using flatbuffers::Offset;
using graph::Scaling;
using graph::Source;
using graph::Value;
using graph::ValueId;

class Writer {
 public:
  explicit Writer(bool halves) : halves_(halves) {}

  void write(Model& model, const std::string& path) {
    const std::vector<ValueId> ids = renumber(model.graph);
    const auto ports = [&](const std::vector<Port>& list) {
      std::vector<Offset<schema::Port>> tables;
      tables.reserve(list.size());
      for (const Port& port : list) {
        tables.push_back(schema::CreatePort(builder_, text(port.name), text(port.alias), ids[port.id],
                                            shape(port.shape), builder_.CreateVectorOfStrings(port.symbols)));
      }
      return builder_.CreateVector(tables);
    };
    const auto main = put_graph(model.graph);
    const auto inputs = ports(model.inputs);
    const auto outputs = ports(model.outputs);
    builder_.Finish(schema::CreateModel(builder_, main, inputs, outputs, put_metadata(model.metadata)));
    container_.write(path, kNativeMagic, version_, {at<char>(builder_.GetBufferPointer()), builder_.GetSize()});
  }

 private:
  /// Keeps the order of the values, and gives kNoValue to those that nothing needs.
  static std::vector<ValueId> renumber(graph::Graph& graph) {
    std::vector<ValueId> ids(graph.values.size(), graph::kNoValue);
    for (size_t index = 0; index < graph.nodes.size(); ++index) {
      for (const ValueId id : graph[index].operands()) {
        if (id != graph::kNoValue) ids[id] = 0;
      }
    }
    for (ValueId id = 0, next = 0; id < ids.size(); ++id) {
      if (ids[id] == 0 || graph.values[id].source >= Source::kInput) ids[id] = next++;
    }
    return ids;
  }

  Offset<flatbuffers::String> text(std::string_view characters) {
    return builder_.CreateSharedString(characters.data(), characters.size());
  }

  Offset<flatbuffers::Vector<int64_t>> shape(const graph::PartialShape& given) {
    if (!given.has_rank()) return {};
    std::vector<int64_t> sizes;
    for (const size_t size : *given.ranked())
      sizes.push_back(size == graph::kUnknown ? -1 : static_cast<int64_t>(size));
    return builder_.CreateVector(sizes);
  }

  /// Biases and other vectors are small, and the results are sensitive to them.
  bool suits_halves(const Value& value) const {
    constexpr size_t kFewestElements = 256;
    if (value.type.element != Element::kFloat || value.shape.elements() < kFewestElements) return false;
    const bool may_round = halves_ && std::ranges::max(value.shape.settled()) != value.shape.elements();
    return std::ranges::all_of(std::span(at<float>(value.data), value.shape.elements()), [&](float number) {
      const float rounded = to_float(to_half(number));
      return rounded == number || (may_round && std::isfinite(rounded));
    });
  }

  /// Its offset, and whether it is halved. Views and nested graphs share their constants' bytes.
  std::pair<uint64_t, bool> store(const Value& value) {
    const auto [place, is_new] = stored_.try_emplace({value.data, value.bytes().value(), value.type.element});
    if (!is_new) return place->second;
    if (!suits_halves(value))
      return place->second = {container_.add_weights({at<char>(value.data), value.bytes().value()}), false};
    std::vector<Half>& halves = halved_.emplace_back(value.shape.elements());
    std::transform(at<float>(value.data), at<float>(value.data) + halves.size(), halves.begin(), to_half);
    return place->second = {container_.add_weights({at<char>(halves.data()), halves.size() * sizeof(Half)}), true};
  }

  uint64_t store(const void* data, size_t count) {
    graph::Value bytes({Element::kUint8}, {count});
    bytes.data = const_cast<void*>(data);
    return store(bytes).first;
  }

  Offset<flatbuffers::Vector<Offset<schema::Metadata>>> put_metadata(const std::vector<weebill_metadata>& entries) {
    if (entries.empty()) return {};
    return builder_.CreateVector<Offset<schema::Metadata>>(entries.size(), [&](size_t index) {
      const auto key = builder_.CreateString(entries[index].key);
      return schema::CreateMetadata(builder_, key, builder_.CreateString(entries[index].value, entries[index].size));
    });
  }

  Offset<schema::Value> put_value(const Value& given, const std::vector<ValueId>& ids) {
    const graph::Type& type = given.type;
    const auto sizes = shape(given.source == Source::kNode    ? graph::PartialShape::unranked()
                             : given.source == Source::kInput ? given.allowed_shape()
                                                              : given.shape);
    const auto scales = type.scaling == Scaling::kPerTensor ? builder_.CreateVector(&type.scale, 1)
                        : type.scaling == Scaling::kPerChannel
                            ? builder_.CreateVector(at<float>(type.scales), given.scale_count())
                            : 0;
    const auto [offset, is_halved] = given.is_constant() ? store(given) : std::pair<uint64_t, bool>();
    schema::ValueBuilder table(builder_);
    if (type.zero_points != nullptr)
      table.add_zero_points_offset(static_cast<int64_t>(store(type.zero_points, given.scale_count())));
    table.add_offset(offset);
    if (type.scaling == Scaling::kPerBlock) {
      table.add_block_scales_offset(store(type.scales, given.scale_count() * facts(type.block_scale_element).bits / 8));
      table.add_codebook(static_cast<uint8_t>(type.codebook));
      table.add_block_size(type.block_size);
      table.add_block_scale_element(static_cast<uint8_t>(type.block_scale_element));
      table.add_scaling(schema::Scaling::PerBlock);
    }
    table.add_shape(sizes);
    table.add_scales(scales);
    table.add_zero_point(type.zero_point);
    if (given.saved_to != graph::kNoValue) table.add_saved_to(static_cast<int32_t>(ids[given.saved_to]));
    table.add_element(static_cast<uint8_t>(type.element));
    table.add_source(static_cast<schema::Source>(given.source));
    table.add_axis(type.axis);
    table.add_is_halved(is_halved);
    table.add_is_output(given.is_output);
    if (type.scaling == Scaling::kDynamic) table.add_scaling(schema::Scaling::Dynamic);
    if (type.scaling == Scaling::kPerChannel && given.scale_count() == 1)
      table.add_scaling(schema::Scaling::PerChannel);
    if (!version_1::has_type(type)) version_ = 2;
    return table.Finish();
  }

  Offset<schema::Node> put_node(graph::NodeRef given, const std::vector<ValueId>& ids) {
    const auto renumbered = [&](std::span<const ValueId> operands) {
      return builder_.CreateVector<uint32_t>(operands.size(), [&](size_t index) {
        return operands[index] == graph::kNoValue ? graph::kNoValue : ids[operands[index]];
      });
    };
    const graph::Origin& origin = given.graph().origins[given->number];
    const auto op = text(given->op->name);
    const std::optional<std::vector<double>> old_attributes = version_1::attributes_of(given);
    if (!old_attributes) version_ = 2;
    const auto attributes = builder_.CreateVector(old_attributes ? *old_attributes : stored_attributes(given));
    const auto inputs = renumbered(stored_inputs(given));
    const auto outputs = renumbered(given.outputs());
    const auto name = text(origin.name);
    return schema::CreateNode(builder_, op, attributes, inputs, outputs, given->clamp.min, given->clamp.max, name,
                              text(origin.type));
  }

  Offset<schema::Graph> put_graph(graph::Graph& given) {
    const std::vector<ValueId> ids = renumber(given);
    std::vector<Offset<schema::Value>> values;
    std::vector<Offset<schema::Node>> nodes;
    std::vector<Offset<schema::Graph>> nested;
    for (ValueId id = 0; id < ids.size(); ++id) {
      if (ids[id] != graph::kNoValue) values.push_back(put_value(given.values[id], ids));
    }
    nodes.reserve(given.nodes.size());
    for (size_t index = 0; index < given.nodes.size(); ++index) nodes.push_back(put_node(given[index], ids));
    for (const Shared<graph::Graph>& inner : given.nested) nested.push_back(put_graph(*inner));
    return schema::CreateGraphDirect(builder_, &values, &nodes, &nested);
  }

  bool halves_;
  uint32_t version_ = 1;
  flatbuffers::FlatBufferBuilder builder_;
  ContainerWriter container_;
  std::map<std::tuple<const void*, size_t, Element>, std::pair<uint64_t, bool>> stored_;
  std::deque<std::vector<Half>> halved_;
};

}  // namespace

void write(Model& model, const std::string& path, bool halves) { Writer(halves).write(model, path); }

}  // namespace weebill::formats::native
