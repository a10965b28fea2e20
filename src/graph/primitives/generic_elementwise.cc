#include "graph/primitives/generic_elementwise.h"

#include <functional>

#include "dispatch/families.h"
#include "graph/primitives/support/axes.h"
#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"
#include "graph/step.h"
#include "microkernels/elementwise/unary.h"
#include "operators/strided_axes.h"

namespace weebill::graph {
namespace {

constexpr size_t kBlock = 512;

template <class Wide>
Wide remainder_of(Wide a, Wide b) {
  if constexpr (std::is_integral_v<Wide>) {
    return b == 0 || b == -1 ? 0 : a % b;
  } else {
    return std::fmod(a, b);
  }
}

/// Whether rounding the quotient down differs from rounding it towards 0.
template <class Wide>
bool rounds_away(Wide a, Wide b) {
  const Wide remainder = remainder_of(a, b);
  return remainder != 0 && (remainder < 0) != (b < 0);
}

int64_t quotient(int64_t a, int64_t b) {
  return b == 0 ? 0 : b == -1 ? static_cast<int64_t>(-static_cast<uint64_t>(a)) : a / b;
}
double quotient(double a, double b) { return a / b; }
int64_t floor_quotient(int64_t a, int64_t b) { return quotient(a, b) - (rounds_away(a, b) ? 1 : 0); }
double floor_quotient(double a, double b) { return std::floor(a / b); }
int64_t modulus(int64_t a, int64_t b) { return remainder_of(a, b) + (rounds_away(a, b) ? b : 0); }
double modulus(double a, double b) { return std::copysign(remainder_of(a, b) + (rounds_away(a, b) ? b : 0), b); }
double power(double base, double exponent) { return std::pow(base, exponent); }

int64_t power(int64_t base, int64_t exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  uint64_t result = 1;
  for (uint64_t bits = exponent, square = base; bits != 0; bits >>= 1, square *= square)
    result *= bits % 2 != 0 ? square : 1;
  return static_cast<int64_t>(result);
}

/// The results replace the first operand, here and below.
template <class Wide>
void combine(size_t count, Wide (&operands)[3][kBlock], auto function) {
  for (size_t i = 0; i < count; ++i) operands[0][i] = static_cast<Wide>(function(operands[0][i], operands[1][i]));
}

/// Whether it only picks or compares, and so needs no more bits than its operands have.
bool is_selection(Elementwise operation) {
  return operation == Elementwise::kCast || operation >= Elementwise::kMaximum;
}

template <class Number>
void select(Elementwise operation, size_t count, Number (&operands)[3][kBlock]) {
  const auto each = [&](auto function) { combine(count, operands, function); };
  switch (operation) {
    case Elementwise::kMaximum:
      return each([](Number a, Number b) { return a > b || a != a ? a : b; });
    case Elementwise::kMinimum:
      return each([](Number a, Number b) { return a < b || a != a ? a : b; });
    case Elementwise::kEqual:
      return each(std::equal_to<>());
    case Elementwise::kNotEqual:
      return each(std::not_equal_to<>());
    case Elementwise::kLess:
      return each(std::less<>());
    case Elementwise::kLessOrEqual:
      return each(std::less_equal<>());
    case Elementwise::kWhere:
      for (size_t i = 0; i < count; ++i) {
        const Number chosen = operands[1][i];
        const Number other = operands[2][i];
        operands[0][i] = operands[0][i] != 0 ? chosen : other;
      }
      return;
    default:
      return;
  }
}

template <class Wide>
void apply(Elementwise operation, size_t count, Wide (&operands)[3][kBlock]) {
  using Wrapping = std::conditional_t<std::is_integral_v<Wide>, uint64_t, Wide>;
  const auto each = [&](auto function) { combine(count, operands, function); };
  switch (operation) {
    case Elementwise::kErf:
      return each([](Wide a, Wide&) { return std::erf(a); });
    case Elementwise::kAdd:
      return each(std::plus<Wrapping>());
    case Elementwise::kSubtract:
      return each(std::minus<Wrapping>());
    case Elementwise::kMultiply:
      return each(std::multiplies<Wrapping>());
    case Elementwise::kDivide:
      return each([](Wide a, Wide b) { return quotient(a, b); });
    case Elementwise::kRemainder:
      return each(remainder_of<Wide>);
    case Elementwise::kFloorDivide:
      return each([](Wide a, Wide b) { return floor_quotient(a, b); });
    case Elementwise::kModulus:
      return each([](Wide a, Wide b) { return modulus(a, b); });
    case Elementwise::kPower:
      return each([](Wide a, Wide b) { return power(a, b); });
    default:
      return select(operation, count, operands);
  }
}

Status check(NodeRef node) {
  const auto has_plain_numbers = [&](ValueId id) {
    const Type& type = node.graph().values[id].type;
    return has_numbers(type) && type.scaling == Scaling::kNone;
  };
  const Elementwise operation = node.attributes<Elementwise>();
  const size_t last = operation <= Elementwise::kErf ? 0 : operation == Elementwise::kWhere ? 2 : 1;
  if (node->input_count != last + 1 || std::ranges::count(node.inputs(), kNoValue) != 0)
    return invalid("its operation takes %zu inputs", last + 1);
  // A power's two operands may differ in type.
  const bool agree =
      last == 0 || operation == Elementwise::kPower || node.input(last - 1).type == node.input(last).type;
  return agree && std::ranges::all_of(node.operands(), has_plain_numbers) ? kSuccess : refuse_types(node);
}

class ElementwiseStep final : public Step {
  Status reshape(ShapedNode node) override {
    axes_ = {};
    size_t strides[3] = {1, 1, 1};
    for (size_t depth = 0; depth < node.output().shape.rank; ++depth) {
      StridedAxes<3>::Axis axis{node.output().shape.from_end(depth)};
      for (size_t index = 0; index < node->input_count; ++index) {
        const size_t size = node.input(index).shape.from_end(depth);
        axis.strides[index] = size == 1 ? 0 : strides[index];
        strides[index] *= size;
      }
      axes_.push(axis);
    }
    return kSuccess;
  }

  Status run(ShapedNode node, const Threads& threads) override {
    const Type& last = node.input(node->input_count - 1).type;
    const Type& type = last.is_real() ? last : node.input().type;
    const auto compute_in = [&]<class Number>(Number) {
      threads.for_ranges(axes_.positions(), 2, [&](Range elements) { compute<Number>(node, elements); });
    };
    if (node.attributes<Elementwise>() == Elementwise::kErf && type.element == Element::kFloat &&
        node.output().type == type) {
      threads.for_ranges(axes_.positions(), 1, [&](Range some) {
        families::kUnary.best().erf(some.size(), at<float>(node.input().data) + some.begin,
                                    at<float>(node.output().data) + some.begin);
      });
    } else if (!is_selection(node.attributes<Elementwise>()) || last.element == Element::kInt64) {
      with_wide_type(type, compute_in);
    } else if (type.is_real()) {
      compute_in(float{});
    } else {
      compute_in(int32_t{});
    }
    return kSuccess;
  }

  template <class Number>
  void compute(ShapedNode node, Range elements) const {
    Number operands[3][kBlock];
    const size_t width = axes_[0].size;
    for (size_t first = elements.begin, count = 0; first < elements.end; first += count) {
      count = std::min({elements.end - first, width - first % width, kBlock});
      for (size_t index = 0; index < node->input_count; ++index) {
        const RankedValue input = node.input(index);
        load_numbers(input.type.element, input.data, axes_.offset(first, index), axes_[0].strides[index], count,
                     operands[index]);
      }
      if constexpr (sizeof(Number) == sizeof(int64_t)) {
        apply(node.attributes<Elementwise>(), count, operands);
      } else {
        select(node.attributes<Elementwise>(), count, operands);
      }
      store_numbers(node.output().type.element, node.output().data, first, count, operands[0]);
    }
  }

  StridedAxes<3> axes_;
};

}  // namespace

void compute_elementwise(Elementwise operation, const Type& type, size_t count, const void* a, const void* b,
                         void* output) {
  with_wide_type(type, [&]<class Wide>(Wide) {
    Wide operands[3][kBlock];
    for (size_t first = 0; first < count; first += kBlock) {
      const size_t some = std::min(count - first, kBlock);
      load_numbers(type.element, a, first, 1, some, operands[0]);
      load_numbers(type.element, b, first, 1, some, operands[1]);
      apply(operation, some, operands);
      store_numbers(type.element, output, first, some, operands[0]);
    }
  });
}

constinit decltype(kGenericElementwise) kGenericElementwise({
    .inputs = {kData, kOptional, kOptional},
    .traits = kWorksInPlace,
    .check = check,
    .infer = infer_broadcast,
    .lower = lower_to<ElementwiseStep>,
    .permute = permute_nothing,
});

}  // namespace weebill::graph
