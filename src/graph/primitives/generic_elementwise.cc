#include "graph/primitives/generic_elementwise.h"

#include <cstring>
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
    return b == 0 || std::cmp_equal(b, -1) ? 0 : a % b;
  } else {
    return std::fmod(a, b);
  }
}

/// Whether rounding the quotient down differs from rounding it towards 0.
template <class Wide>
bool rounds_away(Wide a, Wide b) {
  const Wide remainder = remainder_of(a, b);
  return remainder != 0 && (remainder > 0) != (b > 0);
}

template <std::integral Wide>
Wide quotient(Wide a, Wide b) {
  return b == 0 ? 0 : std::cmp_equal(b, -1) ? static_cast<Wide>(-static_cast<uint64_t>(a)) : a / b;
}
double quotient(double a, double b) { return a / b; }
auto floor_quotient(std::integral auto a, std::integral auto b) { return quotient(a, b) - (rounds_away(a, b) ? 1 : 0); }
double floor_quotient(double a, double b) { return std::floor(a / b); }
auto modulus(std::integral auto a, std::integral auto b) { return remainder_of(a, b) + (rounds_away(a, b) ? b : 0); }
double modulus(double a, double b) { return std::copysign(remainder_of(a, b) + (rounds_away(a, b) ? b : 0), b); }
double power(double base, double exponent) { return std::pow(base, exponent); }

template <std::integral Wide>
Wide power(Wide base, Wide exponent) {
  if (std::cmp_less(exponent, 0) && base != 1 && std::cmp_not_equal(base, -1)) return 0;
  uint64_t result = 1;
  for (uint64_t bits = exponent, square = base; bits != 0; bits >>= 1, square *= square)
    result *= bits % 2 != 0 ? square : 1;
  return static_cast<Wide>(result);
}

/// The results replace the first operand, here and below.
template <class Wide>
void combine(size_t count, Wide (&operands)[3][kBlock], auto function) {
  for (size_t i = 0; i < count; ++i) operands[0][i] = static_cast<Wide>(function(operands[0][i], operands[1][i]));
}

/// Whether it only picks or compares, and so needs no more bits than its operands have.
bool is_selection(Elementwise operation) {
  return operation == Elementwise::kCast || (operation >= Elementwise::kMaximum && operation <= Elementwise::kWhere);
}

template <class Number>
void select(Elementwise operation, size_t count, Number (&operands)[3][kBlock]) {
  const auto each = [&](auto function) { combine(count, operands, function); };
  // GCC doesn't vectorize the conversion of a bool.
  const auto test = [&](auto holds) { each([=](Number a, Number b) { return holds(a, b) ? Number{1} : Number{0}; }); };
  switch (operation) {
    case Elementwise::kMaximum:
      return each([](Number a, Number b) { return a > b || a != a ? a : b; });
    case Elementwise::kMinimum:
      return each([](Number a, Number b) { return a < b || a != a ? a : b; });
    case Elementwise::kEqual:
      return test(std::equal_to<>());
    case Elementwise::kNotEqual:
      return test(std::not_equal_to<>());
    case Elementwise::kLess:
      return test(std::less<>());
    case Elementwise::kLessOrEqual:
      return test(std::less_equal<>());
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

bool takes_bits(Elementwise operation) {
  return operation >= Elementwise::kAnd && operation <= Elementwise::kShiftRight;
}

/// Whether the low bits of an integer result follow from the operands' low bits alone.
bool is_modular(Elementwise operation) {
  return (operation >= Elementwise::kAdd && operation <= Elementwise::kMultiply) ||
         (operation >= Elementwise::kAnd && operation <= Elementwise::kXor);
}

/// Selections, and what is modular.
template <class Number>
void apply_in_own_width(Elementwise operation, size_t count, Number (&operands)[3][kBlock]) {
  if constexpr (std::is_integral_v<Number>) {
    using Wrapping = std::make_unsigned_t<Number>;
    const auto each = [&](auto function) { combine(count, operands, function); };
    switch (operation) {
      case Elementwise::kAdd:
        return each(std::plus<Wrapping>());
      case Elementwise::kSubtract:
        return each(std::minus<Wrapping>());
      case Elementwise::kMultiply:
        return each(std::multiplies<Wrapping>());
      case Elementwise::kAnd:
        return each(std::bit_and<>());
      case Elementwise::kOr:
        return each(std::bit_or<>());
      case Elementwise::kXor:
        return each(std::bit_xor<>());
      default:
        break;
    }
  }
  select(operation, count, operands);
}

template <class Wide>
void apply(Elementwise operation, size_t count, Wide (&operands)[3][kBlock]) {
  const auto each = [&](auto function) { combine(count, operands, function); };
  if constexpr (std::is_integral_v<Wide>) {
    if (is_modular(operation)) return apply_in_own_width(operation, count, operands);
    if (operation == Elementwise::kShiftLeft) return each([](uint64_t a, uint64_t b) { return b < 64 ? a << b : 0; });
    if (operation == Elementwise::kShiftRight)
      return each([](Wide a, uint64_t b) { return b < 64 ? a >> b : a >> 63 >> 1; });
  }
  switch (operation) {
    case Elementwise::kErf:
      return each([](Wide a, Wide&) { return std::erf(a); });
    case Elementwise::kAtan2:
      return each([](Wide a, Wide b) { return std::atan2(a, b); });
    case Elementwise::kAdd:
      return each(std::plus<double>());
    case Elementwise::kSubtract:
      return each(std::minus<double>());
    case Elementwise::kMultiply:
      return each(std::multiplies<double>());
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

template <class Number>
void apply_to_lanes(Elementwise operation, size_t count, Number (&operands)[3][kBlock]) {
  if constexpr (sizeof(Number) == sizeof(int64_t)) {
    apply(operation, count, operands);
  } else {
    apply_in_own_width(operation, count, operands);
  }
}

/// Calls visit(Number()) with the narrowest type in which operands of `type` give the right `result`.
void with_lanes(Elementwise operation, const Type& type, const Type& result, bool has_unsigned_bytes, auto visit) {
  const bool wraps = is_modular(operation) && !type.is_real() && facts(result.element).is_integer();
  const bool selects = is_selection(operation) && type.bits() <= 32 && type.element != Element::kUint32;
  if (wraps ? result.bits() == 8 : selects && has_unsigned_bytes) return visit(uint8_t{});
  if (wraps ? result.bits() <= 32 : selects && !type.is_real()) return visit(int32_t{});
  return selects ? visit(float{}) : with_wide_type(type, visit);
}

bool is_unsigned_byte(const Type& type) { return type.element == Element::kBool || type.element == Element::kUint8; }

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
  const bool is_real = node.input(last).type.is_real();
  if (takes_bits(operation) ? is_real : operation == Elementwise::kAtan2 && !is_real) return refuse_types(node);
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
    whole_bytes_ = picks_whole(node) ? node.output().bytes().value() : 0;
    return kSuccess;
  }

  Status run(ShapedNode node, const Threads& threads) override {
    const Elementwise operation = node.attributes<Elementwise>();
    const Type& last = node.input(node->input_count - 1).type;
    const Type& type = last.is_real() || operation == Elementwise::kWhere ? last : node.input().type;
    const auto compute_in = [&]<class Number>(Number) {
      // Setting the mode for floats would be most of what a loop's counter costs.
      if (std::is_integral_v<Number> && axes_.positions() == 1 && !node.output().type.is_real())
        return compute<Number>(node, {0, 1});
      threads.for_ranges(axes_.positions(), 2, [&](Range elements) { compute<Number>(node, elements); });
    };
    if (whole_bytes_ != 0) {
      const void* const picked = node.input(*at<uint8_t>(node.input().data) != 0 ? 1 : 2).data;
      std::memmove(node.output().data, picked, whole_bytes_);
    } else if (operation == Elementwise::kErf && type.element == Element::kFloat && node.output().type == type) {
      threads.for_ranges(axes_.positions(), 1, [&](Range some) {
        families::kUnary.best().erf(some.size(), at<float>(node.input().data) + some.begin,
                                    at<float>(node.output().data) + some.begin);
      });
    } else {
      const bool has_unsigned_bytes = std::ranges::all_of(
          node.inputs(), [&](ValueId id) { return is_unsigned_byte(node.graph().values[id].type); });
      with_lanes(operation, type, node.output().type, has_unsigned_bytes, compute_in);
    }
    return kSuccess;
  }

  bool picks_whole(ShapedNode node) const {
    return node.attributes<Elementwise>() == Elementwise::kWhere && node.input(0).type.element == Element::kBool &&
           node.input(0).shape.elements() == 1 && node.input(1).type == node.output().type &&
           node.input(1).shape.elements() == axes_.positions() && node.input(2).shape.elements() == axes_.positions();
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
      apply_to_lanes(node.attributes<Elementwise>(), count, operands);
      store_numbers(node.output().type.element, node.output().data, first, count, operands[0]);
    }
  }

  StridedAxes<3> axes_;
  /// Of the output, if one condition picks all of it.
  size_t whole_bytes_ = 0;
};

}  // namespace

void compute_elementwise(Elementwise operation, const Type& type, size_t count, const void* a, const void* b,
                         void* output) {
  with_lanes(operation, type, type, is_unsigned_byte(type), [&]<class Number>(Number) {
    Number operands[3][kBlock];
    for (size_t first = 0; first < count; first += kBlock) {
      const size_t some = std::min(count - first, kBlock);
      load_numbers(type.element, a, first, 1, some, operands[0]);
      load_numbers(type.element, b, first, 1, some, operands[1]);
      apply_to_lanes(operation, some, operands);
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
