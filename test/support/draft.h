// Small models that are written op by op, as a .weebill file would list them.
#pragma once

#include <gtest/gtest.h>

#include <cstring>

#include "api/models/model.h"
#include "graph/primitives/support/numbers.h"
#include "graph/runtime.h"
#include "model/catalog.h"
#include "test/support/random.h"

namespace weebill::test {

using graph::Scaling;
using graph::Type;
using graph::ValueId;
using Numbers = std::vector<double>;

inline constexpr Type kF32{Element::kFloat};
inline constexpr Type kF16{Element::kHalf};
inline constexpr Type kI32{Element::kInt32};
inline constexpr Type kI64{Element::kInt64};
inline constexpr Type kBool{Element::kBool};

/// Without `numbers`, it holds reals from −1 to 1, or random bits. Scales that its type lacks are random too, as are
/// any zero points that it has a list of.
struct DraftOperand {
  Type type = {};
  graph::Shape shape = {};
  Numbers numbers = {};
  graph::Source source = graph::Source::kInput;
};

class Draft {
 public:
  Draft() {
    EXPECT_EQ(xnn_initialize(nullptr), kSuccess);
    model->operators.push_back({"", "input or output"});
  }

  /// An operand with no type is left out, and a dynamically quantized one is made from an FP32 input.
  ValueId add(DraftOperand operand) {
    if (operand.type == Type()) return graph::kNoValue;
    if (operand.type.scaling == Scaling::kDynamic)
      return node("quantize_dynamically", {}, {add({kF32, operand.shape})}, {operand.type})[0];
    graph::Value value = operand.source == graph::Source::kInput
                             ? graph::Value::input(operand.type, operand.shape)
                             : graph::Value(operand.type, operand.shape, operand.source);
    if (value.scale_count() != 0) value.type.scales = make_scales(value);
    if (value.type.zero_points != nullptr) value.type.zero_points = make_zero_points(value);
    ValueId id = 0;
    if (!value.shape.is_known()) {
      require(graph_->add_value(value, id));
      return id;
    }
    graph::Value contents = value;
    require(contents.allocate());
    if (operand.numbers.empty() && value.type.is_real()) operand.numbers = reals(value.shape.elements(), -1, 1);
    for (std::byte& byte : std::span(at(contents.data), contents.bytes().value()))
      byte = static_cast<std::byte>(random_.between(0, value.type == kBool ? 1 : UINT8_MAX));
    for (size_t index = 0; index < operand.numbers.size(); ++index) set_number(contents, index, operand.numbers[index]);
    require(graph_->add_value(value.is_constant() ? contents : value, id));
    if (value.source == graph::Source::kInput && graph_ == &model->graph) {
      model->inputs.push_back({joined("x", id), id, value.shape});
      feed.push_back(contents);
    }
    return id;
  }

  std::vector<ValueId> node(const char* op, const Numbers& attributes, const std::vector<ValueId>& inputs,
                            const std::vector<Type>& types = {kF32}) {
    std::vector<ValueId> outputs(types.size());
    for (size_t index = 0; index < types.size(); ++index)
      require(graph_->add_value({types[index], graph::PartialShape::unranked()}, outputs[index]));
    require(graph_->origins.push(model->operators.emplace_back(graph::Origin{op, "Drafted"})));
    add_catalog_node(*graph_, op, attributes, {inputs.data(), inputs.size()}, {outputs.data(), outputs.size()}, {});
    require((*graph_)[graph_->nodes.size() - 1].infer());
    return outputs;
  }

  void output(const std::vector<ValueId>& ids) {
    for (const ValueId id : ids) {
      graph_->values[id].is_output = true;
      if (graph_ == &model->graph) model->outputs.push_back({joined("y", id), id});
    }
  }

  /// What `write` adds goes into the next nested graph.
  template <class Write>
  void nest(Write write) {
    require(graph_->nested.push({}));
    require(graph_->nested.back().ensure("a nested graph"));
    graph::Graph* const outer = std::exchange(graph_, &*graph_->nested.back());
    write();
    graph_ = outer;
  }

  graph::Graph& graph() const { return *graph_; }

  /// Runs it, or a model that was saved from it, on `feed`. It gives the outputs' bytes, and throws a Refusal.
  std::vector<std::string> run(const Model& on, const graph::Settings& settings) const {
    graph::Runtime runtime;
    require(runtime.create(on.graph, settings));
    for (size_t index = 0; index < feed.size(); ++index) runtime.bind(on.inputs[index].id, feed[index].data);
    require(runtime.reshape());
    std::vector<Buffer> buffers(on.outputs.size());
    for (size_t index = 0; index < buffers.size(); ++index) {
      const graph::Value& value = runtime.value(on.outputs[index].id);
      if (value.timing == graph::Timing::kDataDependent) continue;
      require(buffers[index].reserve(value.bytes(), "an output"));
      runtime.bind(on.outputs[index].id, buffers[index].data());
    }
    require(runtime.setup());
    require(runtime.invoke());
    std::vector<std::string> outputs;
    outputs.reserve(on.outputs.size());
    for (const Port& port : on.outputs)
      outputs.emplace_back(at<char>(runtime.value(port.id).data), runtime.value(port.id).bytes().value());
    return outputs;
  }

  const std::shared_ptr<DescribedModel> model = std::make_shared<DescribedModel>();
  /// For each of its inputs.
  std::vector<graph::Value> feed;

 private:
  Numbers reals(size_t count, float low, float high) {
    const std::vector<float> floats = random_.values<float>(count, low, high);
    return {floats.begin(), floats.end()};
  }

  const void* make_scales(const graph::Value& value) {
    const bool has_blocks = value.type.scaling == Scaling::kPerBlock;
    graph::Value scales({has_blocks ? value.type.block_scale_element : Element::kFloat}, {value.scale_count()});
    require(scales.allocate());
    const Numbers numbers = reals(value.scale_count(), 0.005F, 0.02F);
    graph::store_numbers(scales.type.element, scales.data, 0, numbers.size(), numbers.data());
    return model->scales.emplace_back(scales.storage)->data();
  }

  const void* make_zero_points(const graph::Value& value) {
    const std::vector<char> bytes = random_.values<char>(value.scale_count(), 0, 15);
    return model->keep({bytes.data(), bytes.size()});
  }

  graph::Graph* graph_ = &model->graph;
  Random random_{1};
};

/// The sentence with which `work` is refused, or "".
template <class Work>
std::string refusal_of(Work work) {
  try {
    work();
  } catch (const Refusal& refusal) {
    return refusal.sentence;
  }
  return "";
}

}  // namespace weebill::test
