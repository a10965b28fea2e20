#include <numbers>
#include <optional>

#include "graph/passes/editor.h"
#include "graph/passes/passes.h"
#include "graph/primitives/attention.h"
#include "graph/primitives/binary.h"
#include "graph/primitives/generic_elementwise.h"
#include "graph/primitives/matrix_multiply.h"
#include "graph/primitives/normalize.h"
#include "graph/primitives/reduce.h"
#include "graph/primitives/softmax.h"
#include "graph/primitives/support/numbers.h"
#include "graph/primitives/unary.h"
#include "microkernels/elementwise/unary.h"

namespace weebill::graph {
namespace {

/// Looks back from a value at how it was made. A question about kNoValue has the answer no, so that they can be nested.
class Matcher {
 public:
  Matcher(Editor& editor, NodeRef node) : editor_(editor), node_(node), values_(node.graph().values) {}

  Status recognize() {
    const ValueId y = node_.outputs()[0];
    if (!values_[y].type.is_float()) return kSuccess;
    if (node_.is(kMatrixMultiply)) return attention();
    if (!node_.is(kBinary)) return kSuccess;
    if (const ValueId x = normalized(y); x != kNoValue) {
      return editor_.replace(node_, kNormalize, {-1, epsilon_, 1}, {x, kNoValue, kNoValue});
    }
    WEEBILL_TRY(gated_activation(y));
    return node_.is(kBinary) ? scale_or_shift() : kSuccess;
  }

 private:
  NodeRef made_by(ValueId id, const auto& kind) const {
    const NodeRef producer = id == kNoValue ? NodeRef() : editor_.producer(id);
    return producer.is(kind) ? producer : NodeRef();
  }

  ValueId unary_of(ValueId id, xnn_unary_operator operation) const {
    const NodeRef node = made_by(id, kUnary);
    return node && node.attributes<UnaryAttributes>().operation == operation ? node.inputs()[0] : kNoValue;
  }

  ValueId operand_of(ValueId id, xnn_binary_operator operation, size_t operand) const {
    const NodeRef node = made_by(id, kBinary);
    return node && node.attributes<xnn_binary_operator>() == operation ? node.inputs()[operand] : kNoValue;
  }

  /// The number in a constant of one element, which can't add axes to `other`.
  std::optional<double> scalar(ValueId id, ValueId other) const {
    if (id == kNoValue || !values_[id].is_constant() || values_[id].shape.elements() != 1) return {};
    if (values_[id].shape.settled().rank > values_[other].shape.least_rank()) return {};
    return number_at<double>(values_[id]);
  }

  /// The x of x + constant.
  ValueId shifted(ValueId id, double& shift) const {
    for (const size_t side : {0, 1}) {
      const ValueId x = operand_of(id, xnn_binary_add, side);
      if (const auto number = scalar(operand_of(id, xnn_binary_add, 1 - side), x)) {
        shift = *number;
        return x;
      }
    }
    return kNoValue;
  }

  /// The x of x × constant or x / constant, or `id` itself. It multiplies `coefficient` by the factor.
  ValueId scaled(ValueId id, double& coefficient) const {
    const ValueId dividend = operand_of(id, xnn_binary_divide, 0);
    if (const auto number = scalar(operand_of(id, xnn_binary_divide, 1), dividend)) {
      coefficient /= *number;
      return dividend;
    }
    for (const size_t side : {0, 1}) {
      const ValueId x = operand_of(id, xnn_binary_multiply, side);
      if (const auto number = scalar(operand_of(id, xnn_binary_multiply, 1 - side), x)) {
        coefficient *= *number;
        return x;
      }
    }
    return id;
  }

  bool is_near(double number, double wanted) const {
    return std::abs(number - wanted) <= wanted * (node_.output().type.element == Element::kHalf ? 1e-3 : 1e-6);
  }

  /// Whether `id` is x × slope + shift.
  bool is_affine(ValueId id, ValueId x, double slope, double shift) const {
    double found_slope = 1;
    double found_shift = 0;
    return scaled(shifted(id, found_shift), found_slope) == x && is_near(found_slope, slope) &&
           is_near(found_shift, shift);
  }

  /// The n of `id` as factor × xⁿ, made by at most `depth` levels of products, or 0 if it is something else. It
  /// multiplies `coefficient` by the factor.
  int power_of(ValueId id, ValueId x, int depth, double& coefficient) const {
    if (id != x) id = scaled(id, coefficient);
    if (id == x) return 1;
    if (id == kNoValue || depth == 0) return 0;
    const ValueId root = unary_of(id, xnn_unary_square);
    const auto power_on = [&](size_t side) {
      return power_of(root != kNoValue ? root : operand_of(id, xnn_binary_multiply, side), x, depth - 1, coefficient);
    };
    const int left = power_on(0);
    const int right = power_on(1);
    return left != 0 && right != 0 ? left + right : 0;
  }

  /// Whether `id` is sqrt(2 / π) × (x + 0.044715 x³).
  bool is_gelu_cubic(ValueId id, ValueId x) const {
    double outer = 1;
    const ValueId sum = scaled(id, outer);
    for (const size_t side : {0, 1}) {
      double inner = 1;
      if (operand_of(sum, xnn_binary_add, side) == x &&
          power_of(operand_of(sum, xnn_binary_add, 1 - side), x, 2, inner) == 3)
        return is_near(inner, 0.044715) && is_near(outer, std::numbers::sqrt2 * std::numbers::inv_sqrtpi);
    }
    return false;
  }

  /// The activation that x × gate × coefficient is, or xnn_unary_invalid.
  xnn_unary_operator activation(ValueId x, ValueId gate, double coefficient) const {
    if (coefficient == 1 && unary_of(gate, xnn_unary_sigmoid) == x) return kUnarySilu;
    if (const ValueId line = unary_of(gate, xnn_unary_clamp); line != kNoValue) {
      const auto [min, max] = editor_.producer(gate).attributes<UnaryAttributes>().params.clamp;
      if (min == 0 && is_near(max * coefficient, 1) && is_affine(line, x, max / 6.0, max / 2.0))
        return xnn_unary_hardswish;
    }
    double shift = 0;
    double slope = 1;
    const ValueId curve = shifted(gate, shift);
    if (shift != 1 || coefficient != 0.5) return xnn_unary_invalid;
    if (is_gelu_cubic(unary_of(curve, xnn_unary_tanh), x)) return kUnaryTanhGelu;
    const NodeRef erf = made_by(curve, kGenericElementwise);
    const bool is_gelu = erf && erf.attributes<Elementwise>() == Elementwise::kErf &&
                         scaled(erf.inputs()[0], slope) == x && is_near(slope, 1 / std::numbers::sqrt2);
    return is_gelu ? xnn_unary_gelu : xnn_unary_invalid;
  }

  /// The constant factor may be on the product, or on either of its operands.
  Status gated_activation(ValueId y) {
    double outer = 1;
    const ValueId product = scaled(y, outer);
    for (size_t form = 0; form < 8 && operand_of(product, xnn_binary_multiply, 0) != kNoValue; ++form) {
      double coefficient = outer;
      ValueId x = operand_of(product, xnn_binary_multiply, form & 1);
      ValueId gate = operand_of(product, xnn_binary_multiply, 1 - (form & 1));
      if ((form & 2) != 0) x = scaled(x, coefficient);
      if ((form & 4) != 0) gate = scaled(gate, coefficient);
      const xnn_unary_operator operation = activation(x, gate, coefficient);
      if (operation != xnn_unary_invalid) return editor_.replace(node_, kUnary, {operation, {}}, {x});
    }
    return kSuccess;
  }

  ValueId mean_of_rows(ValueId id) const {
    const NodeRef node = made_by(id, kReduce);
    if (!node || node.has_input(1)) return kNoValue;
    const auto& [list, operation, keeps_axes, defaults_to_all] = node.attributes<ReduceAttributes>();
    const bool is_last = node.input().shape.is_last_axis(list.axes[0]);
    return operation == Reduction::kMean && keeps_axes != 0 && list.count == 1 && is_last ? node.inputs()[0] : kNoValue;
  }

  /// The x of (x − mean) / sqrt(variance + epsilon).
  ValueId normalized(ValueId y) {
    const ValueId centred = operand_of(y, xnn_binary_divide, 0);
    const ValueId x = operand_of(centred, xnn_binary_subtract, 0);
    if (x == kNoValue || values_[x].type.element != Element::kFloat ||
        mean_of_rows(operand_of(centred, xnn_binary_subtract, 1)) != x)
      return kNoValue;
    double epsilon = 0;
    const ValueId squares =
        mean_of_rows(shifted(unary_of(operand_of(y, xnn_binary_divide, 1), xnn_unary_square_root), epsilon));
    epsilon_ = static_cast<float>(epsilon);
    const bool is_product = operand_of(squares, xnn_binary_multiply, 0) == centred &&
                            operand_of(squares, xnn_binary_multiply, 1) == centred;
    return is_product || unary_of(squares, xnn_unary_square) == centred ? x : kNoValue;
  }

  /// Hands a normalization its scale, and then its shift.
  Status scale_or_shift() {
    const auto operation = node_.attributes<xnn_binary_operator>();
    const size_t slot = operation == xnn_binary_multiply ? 1 : 2;
    for (size_t side = 0; side < 2 && (slot == 1 || operation == xnn_binary_add); ++side) {
      const NodeRef norm = editor_.private_producer(node_, side);
      if (!norm.is(kNormalize) || norm.has_input(slot) || norm.has_input(2)) continue;
      const Value& vector = node_.input(1 - side);
      const PartialShape& shape = norm.output().shape;
      // Where the row's length is unknown, it is taken not to be 1, which would make the normalization a constant.
      if (norm.attributes<NormalizeAttributes>().axis != -1 || !vector.is_constant() || !vector.shape.has_rank(1) ||
          vector.shape.size(0) == 1 || (shape.has_rank() && sizes_differ(shape.from_end(0), vector.shape.size(0)))) {
        continue;
      }
      editor_.set_input(norm, slot, node_.inputs()[1 - side]);
      editor_.absorb(norm, node_);
      break;
    }
    return kSuccess;
  }

  bool is_batch_of_matrices(ValueId id) const {
    return values_[id].shape.least_rank() >= 2 && values_[id].shape.least_rank() <= 4;
  }

  Status attention() {
    const NodeRef softmax = editor_.private_producer(node_);
    if (!softmax.is(kSoftmax) || node_.attributes<MatrixMultiplyAttributes>().transposes_b ||
        node_.output().type.element != Element::kFloat)
      return kSuccess;
    const ValueId sum = softmax.inputs()[0];
    for (size_t form = 0; form < 3; ++form) {
      const ValueId mask = form == 2 ? kNoValue : operand_of(sum, xnn_binary_add, 1 - form);
      double scale = 1;
      const NodeRef logits =
          made_by(scaled(form == 2 ? sum : operand_of(sum, xnn_binary_add, form), scale), kMatrixMultiply);
      if (!logits || logits.attributes<MatrixMultiplyAttributes>().transposes_b) continue;
      const ValueId inputs[] = {scaled(logits.inputs()[0], scale), scaled(logits.inputs()[1], scale), node_.inputs()[1],
                                mask};
      if (!std::all_of(inputs, inputs + 3,
                       [&](ValueId id) { return is_batch_of_matrices(id) && values_[id].type.is_float(); }))
        continue;
      if (mask != kNoValue && (!values_[mask].shape.has_rank() || values_[mask].shape.least_rank() > 4 ||
                               values_[mask].shape.from_end(0) == 1))
        continue;
      return editor_.replace(node_, kAttention, {static_cast<float>(scale)},
                             Operands(inputs, mask == kNoValue ? 3 : 4));
    }
    return kSuccess;
  }

  Editor& editor_;
  NodeRef node_;
  const Array<Value>& values_;
  float epsilon_ = 0;
};

}  // namespace

Status recognize_patterns(Graph& graph) {
  return Editor::rewrite(graph, [](Editor& editor, NodeRef node) { return Matcher(editor, node).recognize(); });
}

}  // namespace weebill::graph
