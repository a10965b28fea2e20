#include <numbers>
#include <numeric>

#include "backends/reals.h"
#include "backends/reference.h"
#include "graph/primitives/binary.h"
#include "graph/primitives/gates.h"
#include "graph/primitives/normalize.h"
#include "graph/primitives/reduce.h"
#include "graph/primitives/softmax.h"
#include "graph/primitives/unary.h"
#include "microkernels/elementwise/unary.h"

namespace weebill::backends {

namespace {

using namespace graph;
using Reals = std::vector<double>;

double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

double apply(const UnaryAttributes& attributes, double x) {
  const auto [first, second] = attributes.params.clamp;
  switch (static_cast<int>(attributes.operation)) {
    case xnn_unary_convert:
      return x;
    case xnn_unary_clamp:
      return std::clamp<double>(x, first, second);
    case xnn_unary_abs:
      return std::abs(x);
    case xnn_unary_bankers_rounding:
      return std::nearbyint(x);
    case xnn_unary_ceiling:
      return std::ceil(x);
    case xnn_unary_elu:
      return x < 0 ? first * std::expm1(x) : x;
    case xnn_unary_exp:
      return std::exp(x);
    case xnn_unary_floor:
      return std::floor(x);
    case xnn_unary_gelu:
      return std::isinf(x) ? std::max(x, 0.0) : x / 2 * std::erfc(-x / std::numbers::sqrt2);
    case xnn_unary_hardswish:
      return x <= -3 ? 0 : x * std::min(x / 6 + 0.5, 1.0);
    case xnn_unary_leaky_relu:
      return x < 0 ? first * x : x;
    case xnn_unary_log:
      return std::log(x);
    case xnn_unary_negate:
      return -x;
    case xnn_unary_sigmoid:
      return sigmoid(x);
    case xnn_unary_square:
      return x * x;
    case xnn_unary_square_root:
      return std::sqrt(x);
    case xnn_unary_reciprocal_square_root:
      return 1 / std::sqrt(x);
    case xnn_unary_tanh:
      return std::tanh(x);
    case xnn_unary_cube_root:
      return std::cbrt(x);
    case xnn_unary_cosine:
      return std::cos(x);
    case xnn_unary_sine:
      return std::sin(x);
    case xnn_unary_sign:
      return std::abs(x) > 0 ? std::copysign(1, x) : x;
    case kUnarySilu:
      return x / (1 + std::exp(-x));
    case kUnaryTanhGelu:
      return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
    default:
      return NAN;
  }
}

double apply(xnn_binary_operator operation, double a, double b) {
  switch (operation) {
    case xnn_binary_add:
      return a + b;
    case xnn_binary_subtract:
      return a - b;
    case xnn_binary_multiply:
      return a * b;
    case xnn_binary_divide:
      return a / b;
    case xnn_binary_maximum:
      return a > b || std::isnan(a) ? a : b;
    case xnn_binary_minimum:
      return a < b || std::isnan(a) ? a : b;
    case xnn_binary_copysign:
      return std::copysign(a, b);
    case xnn_binary_squared_difference:
      return (a - b) * (a - b);
    case xnn_binary_prelu:
      return a < 0 ? a * b : a;
    default:
      return NAN;
  }
}

Reals unary(ShapedNode node) {
  Reals reals = read_reals(node.input());
  for (double& x : reals) x = apply(node.attributes<UnaryAttributes>(), x);
  if (node.attributes<UnaryAttributes>().divides() && node.output().type.is_quantized_byte()) {
    // Near a tie, it matters that the quotient is in FP32.
    const double scale = node.output().type.scale;
    for (double& x : reals) x = std::nearbyint(static_cast<float>(x / scale)) * scale;
  }
  return reals;
}

Reals binary(ShapedNode node) {
  const Reals operands[] = {read_reals(node.input(0)), read_reals(node.input(1))};
  Reals result(node.output().shape.elements());
  for (size_t position = 0; position < result.size(); ++position) {
    const auto operand = [&](size_t side) {
      return operands[side][broadcast_index(node.input(side).shape, node.output().shape, position)];
    };
    result[position] = apply(node.attributes<xnn_binary_operator>(), operand(0), operand(1));
  }
  return result;
}

Reals softmax(ShapedNode node) {
  Reals reals = read_reals(node.input());
  const size_t width = node.input().shape.from_end(0);
  for (size_t first = 0; first < reals.size(); first += width) softmax_in_place({&reals[first], width});
  return reals;
}

Reals normalize(ShapedNode node) {
  const auto [axis, epsilon, centres, broadcasts] = node.attributes<NormalizeAttributes>();
  const Shape& shape = node.output().shape;
  const size_t width = shape.product(axis + (axis < 0 ? shape.rank : 0), shape.rank);
  const Reals scales = node.has_input(1) ? read_reals(node.input(1)) : Reals(width, 1);
  const Reals shifts = node.has_input(2) ? read_reals(node.input(2)) : Reals(width, 0);
  const Reals given = read_reals(node.input());
  Reals reals(shape.elements());
  for (size_t index = 0; index < reals.size(); ++index)
    reals[index] = given[broadcast_index(node.input().shape, shape, index)];
  for (size_t first = 0; first < reals.size(); first += width) {
    const std::span row(&reals[first], width);
    const double mean = centres != 0 ? std::accumulate(row.begin(), row.end(), 0.0) / static_cast<double>(width) : 0;
    for (double& x : row) x -= mean;
    const double deviation =
        std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0) / static_cast<double>(width) + epsilon);
    for (size_t index = 0; index < width; ++index) row[index] = row[index] / deviation * scales[index] + shifts[index];
  }
  return reals;
}

Reals gates(ShapedNode node) {
  const auto& a = node.attributes<GateAttributes>();
  const size_t units = node.input().shape.from_end(0);
  const Reals sums[] = {read_reals(node.input(1)), read_reals(node.input(node->input_count - 1))};
  Reals reals = read_reals(node.input());
  for (size_t i = 0; i < reals.size(); ++i) {
    const auto gate = [&](size_t index, size_t tensor = 0) {
      return sums[tensor][(i / units * a.parts() + a.places[index]) * units + i % units];
    };
    if (a.formula == GateAttributes::Formula::kLstmMemory) {
      reals[i] = sigmoid(gate(0)) * reals[i] + sigmoid(gate(1)) * std::tanh(gate(2));
    } else if (a.formula == GateAttributes::Formula::kLstmOutput) {
      reals[i] = sigmoid(gate(0)) * std::tanh(reals[i]);
    } else {
      const double update = sigmoid(gate(0) + gate(0, 1));
      reals[i] = update * reals[i] + (1 - update) * std::tanh(gate(2) + sigmoid(gate(1) + gate(1, 1)) * gate(2, 1));
    }
  }
  return reals;
}

Reals reduce(ShapedNode node) {
  constexpr std::pair<xnn_binary_operator, double> kSteps[] = {{xnn_binary_add, 0},
                                                               {xnn_binary_add, 0},
                                                               {xnn_binary_maximum, -INFINITY},
                                                               {xnn_binary_minimum, INFINITY},
                                                               {xnn_binary_multiply, 1}};
  const Reduction operation = node.attributes<ReduceAttributes>().operation;
  const auto [step, identity] = kSteps[static_cast<size_t>(operation)];
  Axes axes;
  (void)find_reduced_axes(node, axes);  // The shape rule has found them once.
  Shape kept = node.input().shape;
  for (const size_t axis : axes.list) kept[axis] = 1;
  const Reals terms = read_reals(node.input());
  Reals result(kept.elements(), identity);
  for (size_t position = 0; position < terms.size(); ++position) {
    double& total = result[broadcast_index(kept, node.input().shape, position)];
    total = apply(step, total, terms[position]);
  }
  for (double& total : result)
    total /= operation == Reduction::kMean ? static_cast<double>(terms.size()) / static_cast<double>(result.size()) : 1;
  return result;
}

}  // namespace

void softmax_in_place(std::span<double> row) {
  double largest = -INFINITY;
  for (const double x : row) largest = std::max(largest, x);
  for (double& x : row) x = x == INFINITY ? 1 : std::exp(x - largest);
  const double total = std::accumulate(row.begin(), row.end(), 0.0);
  for (double& x : row) x /= total;
}

Formula find_elementwise_formula(NodeRef node) {
  // Plain integers wrap round, which doubles don't.
  if (!node.output().type.is_float() && !node.output().type.is_quantized_byte()) return nullptr;
  constexpr std::pair<const Op*, Formula> kFormulas[] = {{&graph::kUnary, unary},         {&graph::kBinary, binary},
                                                         {&graph::kSoftmax, softmax},     {&graph::kGates, gates},
                                                         {&graph::kNormalize, normalize}, {&graph::kReduce, reduce}};
  for (const auto& [op, formula] : kFormulas) {
    if (node->op == op) return formula;
  }
  return nullptr;
}

}  // namespace weebill::backends
