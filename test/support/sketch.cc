#include "test/support/sketch.h"

#include "graph/passes/passes.h"
#include "graph/primitives/binary.h"
#include "graph/primitives/convolution.h"
#include "graph/primitives/reduce.h"
#include "graph/primitives/reshape.h"
#include "graph/primitives/support/numbers.h"
#include "graph/primitives/transpose.h"
#include "graph/primitives/unary.h"
#include "graph/runtime.h"
#include "graph/schedule.h"
#include "test/support/operator.h"

namespace weebill::test {

using graph::Graph;
using graph::Value;
using graph::ValueId;

Wire Sketch::add_value(const Value& value) {
  Wire wire{this};
  EXPECT_SUCCESS(graph_.add_value(value, wire.id));
  feeds_.resize(wire.id + 1);
  return wire;
}

void Sketch::fill(const Value& value, const Numbers& numbers) {
  const int32_t lowest = value.type.element == Element::kUint8 ? 0 : INT8_MIN;
  for (size_t index = 0; index < value.shape.elements(); ++index) {
    const double drawn = value.type.is_real() ? double{random_.real(-4, 4)} : random_.integer(lowest, lowest + 255);
    graph::set_number(value, index, numbers.empty() ? drawn : numbers[index % numbers.size()]);
  }
}

Wire Sketch::input(const PartialShape& shape, const Type& type) {
  const Wire wire = add_value(Value::input(type, shape));
  Shape fed = shape.has_rank() ? shape.settled() : Shape{2, 3, 4};
  std::replace(fed.sizes, fed.sizes + fed.rank, kUnknown, size_t{3});
  feed(wire, fed);
  return wire;
}

void Sketch::feed(Wire input, const Shape& shape, const Numbers& numbers) {
  Value& fed = feeds_[input.id] = {type(input), shape, graph::Source::kInput};
  EXPECT_SUCCESS(fed.allocate());
  fill(fed, numbers);
}

Wire Sketch::constant(const Shape& shape, const Numbers& numbers, const Type& type) {
  Value value{type, shape, graph::Source::kConstant};
  EXPECT_SUCCESS(value.allocate());
  fill(value, numbers);
  return add_value(value);
}

std::vector<ValueId> Sketch::ids_of(const std::vector<Wire>& wires) {
  std::vector<ValueId> ids(wires.size());
  std::ranges::transform(wires, ids.begin(), &Wire::id);
  return ids;
}

Graph Sketch::leading_to(const std::vector<Wire>& outputs) const {
  Graph part;
  EXPECT_SUCCESS(part.copy_from(graph_));
  for (const Wire& output : outputs) part.values[output.id].is_output = true;
  EXPECT_SUCCESS(graph::drop_dead_nodes(part));
  return part;
}

std::array<Graph, 3> Sketch::versions(const std::vector<Wire>& outputs) const {
  std::array graphs{leading_to(outputs), leading_to(outputs), leading_to(outputs)};
  for (const Pass pass : {graph::schedule, graph::fold_unquantized_constants, pass_, graph::drop_dead_nodes})
    EXPECT_SUCCESS(pass(graphs[1]));
  EXPECT_SUCCESS(graph::optimize_model(graphs[2]));
  return graphs;
}

Status Sketch::run(const Graph& graph, const std::vector<Wire>& outputs, std::vector<Contents>& results) const {
  graph::Runtime runtime;
  WEEBILL_TRY(runtime.create(graph, {.optimizes = false}));
  for (ValueId id = 0; id < feeds_.size(); ++id) {
    if (feeds_[id].source != graph::Source::kInput) continue;
    WEEBILL_TRY(runtime.set_shape(id, feeds_[id].shape.settled()));
    runtime.bind(id, feeds_[id].data);
  }
  WEEBILL_TRY(runtime.reshape());
  std::vector<Value> buffers;
  for (const Wire& output : outputs) {
    if (runtime.value(output.id).timing == graph::Timing::kDataDependent) continue;
    WEEBILL_TRY(buffers.emplace_back(type(output), runtime.value(output.id).shape).allocate());
    runtime.bind(output.id, buffers.back().data);
  }
  WEEBILL_TRY(runtime.setup());
  WEEBILL_TRY(runtime.invoke());
  for (const Wire& output : outputs) {
    const Value& value = runtime.value(output.id);
    Numbers numbers(value.shape.elements());
    graph::load_numbers(value.type.element, value.data, 0, 1, numbers.size(), numbers.data());
    results.push_back({value.shape.settled(), numbers});
  }
  return kSuccess;
}

void Sketch::compare(const Contents& actual, const Contents& expected, const Type& of_type) const {
  ASSERT_STREQ(actual.shape.text().c_str(), expected.shape.text().c_str());
  double largest = 0;
  for (const double number : expected.numbers)
    largest = std::max(largest, std::isfinite(number) ? std::abs(number) : 0);
  for (size_t index = 0; index < expected.numbers.size(); ++index) {
    const double found = actual.numbers[index];
    const double wanted = expected.numbers[index];
    if (found == wanted || (std::isnan(found) && std::isnan(wanted))) continue;
    ASSERT_NEAR(found, wanted, of_type.is_real() ? tolerance * largest : steps) << "at " << index;
  }
}

std::string Sketch::after_pass(const std::vector<Wire>& outputs) {
  const std::array graphs = versions(outputs);
  std::string names;
  for (const graph::Node& node : graphs[1].nodes) names += (names.empty() ? "" : ", ") + std::string(node.op->name);
  SCOPED_TRACE(names);
  std::vector<Contents> expected;
  EXPECT_SUCCESS(run(graphs[0], outputs, expected));
  for (const size_t version : {1, 2}) {
    SCOPED_TRACE(version == 1 ? "after the pass" : "after all passes");
    std::vector<Contents> actual;
    EXPECT_SUCCESS(run(graphs[version], outputs, actual));
    for (size_t index = 0; index < std::min(actual.size(), expected.size()); ++index)
      compare(actual[index], expected[index], type(outputs[index]));
  }
  return names;
}

std::optional<Shape> Sketch::shape_of(Wire output) const {
  std::vector<Contents> results;
  if (run(leading_to({output}), {output}, results) != kSuccess) return {};
  return results[0].shape;
}

bool Sketch::refuses(Wire output) {
  std::vector<Contents> results;
  return std::ranges::all_of(versions({output}), [&](const Graph& g) { return run(g, {output}, results) != kSuccess; });
}

Wire binary(xnn_binary_operator operation, Operand a, Operand b) {
  const Wire model = a.wire.sketch != nullptr ? a.wire : b.wire;
  Sketch& sketch = *model.sketch;
  for (Operand* operand : {&a, &b}) {
    if (operand->wire.sketch == nullptr) operand->wire = sketch.constant({}, {operand->number}, sketch.type(model));
  }
  return sketch.add(graph::kBinary, operation, {a.wire, b.wire});
}

Wire unary(xnn_unary_operator operation, Wire x) { return x.sketch->add(graph::kUnary, {operation, {}}, {x}); }

Wire clamp(Wire x, float min, float max) {
  return x.sketch->add(graph::kUnary, graph::UnaryAttributes::of({min, max}), {x});
}

Wire convert(Wire x, const Type& type) { return x.sketch->add(graph::kUnary, {xnn_unary_convert, {}}, {x}, type); }

Wire mean(Wire x, int64_t axis, bool keeps_axis) {
  return x.sketch->add(graph::kReduce, {{1, {axis}}, graph::Reduction::kMean, static_cast<uint16_t>(keeps_axis)}, {x});
}

Wire transpose(Wire x, const std::vector<size_t>& order) {
  graph::TransposeAttributes attributes{order.size(), {}};
  std::ranges::copy(order, attributes.order);
  return x.sketch->add(graph::kTranspose, attributes, {x});
}

Wire reshape(Wire x, const std::vector<int64_t>& sizes) {
  graph::ReshapeAttributes attributes{sizes.size(), {}};
  std::ranges::copy(sizes, attributes.sizes);
  return x.sketch->add(graph::kReshape, attributes, {x});
}

Wire convolve(Wire x, Wire filter, const Shape& filter_shape, Wire bias) {
  Window window;
  window.height = window.width = static_cast<uint32_t>(filter_shape[1]);
  return x.sketch->add(graph::kConvolution, {window, 0, 1, filter_shape[3], filter_shape[0]}, {x, filter, bias});
}

Wire convolve(Wire x, const Shape& filter_shape) {
  const Wire filter = x.sketch->constant(filter_shape);
  return convolve(x, filter, filter_shape, x.sketch->constant({filter_shape[0]}));
}

Sketch::Numbers special_numbers() { return {NAN, INFINITY, -INFINITY, 0.0, -0.0, 1e-30, -1, 3, -3, 20, -20, -100}; }

Sketch::Numbers special_activations() {
  Sketch::Numbers numbers = special_numbers();
  std::ranges::replace(numbers, -INFINITY, -1e30);
  return numbers;
}

}  // namespace weebill::test
