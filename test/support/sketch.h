// Graphs for the tests of passes, with the ops and the free sizes that only a model's file can give.
#pragma once

#include <gtest/gtest.h>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "graph/graph.h"
#include "test/support/random.h"

namespace weebill::test {

using graph::kUnknown;
using graph::PartialShape;
using graph::Shape;
using graph::Type;

class Sketch;

/// A value of a sketch, or none.
struct Wire {
  Sketch* sketch = nullptr;
  graph::ValueId id = graph::kNoValue;
};

/// It may hold many results. Each question looks only at the nodes that lead to those that it names.
class Sketch {
 public:
  using Pass = Status (*)(graph::Graph& graph);
  /// As they are stored, and repeated to fill a tensor. With none, they are random.
  using Numbers = std::vector<double>;

  explicit Sketch(Pass pass) : pass_(pass) {}
  Sketch(const Sketch&) = delete;

  /// Until feed() says otherwise, its free sizes are 3, and without a rank it is [2, 3, 4].
  Wire input(const PartialShape& shape, const Type& type = {Element::kFloat});
  void feed(Wire input, const Shape& shape, const Numbers& numbers = {});
  Wire constant(const Shape& shape, const Numbers& numbers = {}, const Type& type = {Element::kFloat});
  Wire list(const Numbers& numbers) { return constant({numbers.size()}, numbers, {Element::kInt64}); }
  Type type(Wire wire) const { return graph_.values[wire.id].type; }

  /// The output has the first input's type unless it is given one.
  template <class Attributes>
  Wire add(const graph::OpWith<Attributes>& op, const std::type_identity_t<Attributes>& attributes,
           const std::vector<Wire>& inputs, std::optional<Type> output_type = {}) {
    const Wire output = add_value({output_type.value_or(type(inputs[0])), {}});
    const std::vector<graph::ValueId> ids = ids_of(inputs);
    EXPECT_EQ(graph_.add_node(op, attributes, ids, {output.id}), kSuccess) << op.name;
    return output;
  }

  /// The ops that the pass leaves, as in "pad, convolution". It fails the test unless that graph, and the one that all
  /// the passes leave, give what the sketch itself gives on the inputs as they are fed.
  std::string after_pass(const std::vector<Wire>& outputs);
  std::string after_pass(Wire output) { return after_pass(std::vector{output}); }
  /// Whether the pass makes a node of that op. It compares the results too.
  bool gives(const std::string& op, Wire output) { return after_pass(output).find(op) != std::string::npos; }
  /// What the sketch itself gives on the inputs as they are fed, or nothing if it refuses them.
  std::optional<Shape> shape_of(Wire output) const;
  /// Whether all three graphs refuse the inputs as they are fed.
  bool refuses(Wire output);

  /// For real numbers, as a share of the largest.
  double tolerance = 1e-5;
  /// For integers.
  double steps = 0;

 private:
  struct Contents {
    Shape shape;
    Numbers numbers;
  };

  static std::vector<graph::ValueId> ids_of(const std::vector<Wire>& wires);
  Wire add_value(const graph::Value& value);
  void fill(const graph::Value& value, const Numbers& numbers);
  graph::Graph leading_to(const std::vector<Wire>& outputs) const;
  /// As it is, after the pass, and after all passes.
  std::array<graph::Graph, 3> versions(const std::vector<Wire>& outputs) const;
  Status run(const graph::Graph& graph, const std::vector<Wire>& outputs, std::vector<Contents>& results) const;
  void compare(const Contents& actual, const Contents& expected, const Type& of_type) const;

  Pass pass_;
  graph::Graph graph_;
  /// By id. Only those of inputs are filled in.
  std::vector<graph::Value> feeds_;
  Random random_{1};
};

/// A wire, or a number that becomes a constant of the other operand's type.
struct Operand {
  Operand(Wire given) : wire(given) {}      // NOLINT(google-explicit-constructor)
  Operand(double given) : number(given) {}  // NOLINT(google-explicit-constructor)

  Wire wire;
  double number = 0;
};

Wire binary(xnn_binary_operator operation, Operand a, Operand b);
inline Wire operator+(Operand a, Operand b) { return binary(xnn_binary_add, a, b); }
inline Wire operator-(Operand a, Operand b) { return binary(xnn_binary_subtract, a, b); }
inline Wire operator*(Operand a, Operand b) { return binary(xnn_binary_multiply, a, b); }
inline Wire operator/(Operand a, Operand b) { return binary(xnn_binary_divide, a, b); }
Wire unary(xnn_unary_operator operation, Wire x);
Wire clamp(Wire x, float min, float max);
Wire convert(Wire x, const Type& type);
Wire mean(Wire x, int64_t axis, bool keeps_axis = true);
Wire transpose(Wire x, const std::vector<size_t>& order);
/// The sizes are those of ReshapeAttributes.
Wire reshape(Wire x, const std::vector<int64_t>& sizes);
/// Of an NHWC tensor, with a square filter of [outputs, size, size, inputs] and no padding.
Wire convolve(Wire x, Wire filter, const Shape& filter_shape, Wire bias = {});
/// The same, with random weights.
Wire convolve(Wire x, const Shape& filter_shape);

/// Infinities, NaN, zeros and numbers of all sizes, for feed().
Sketch::Numbers special_numbers();
/// The same without −∞, where an activation such as SiLU gives its limit, and its pieces −∞ × 0.
Sketch::Numbers special_activations();

}  // namespace weebill::test
