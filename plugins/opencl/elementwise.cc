#include "kernel_sources.h"
#include "plugins/opencl/ops.h"

namespace weebill::opencl {
namespace {

// Each table has a formula for each operation, at its number, or NULL.
constexpr const char* kUnary[] = {
    "parameters.x != 0 ? rint(a / parameters.y) * parameters.y : a",
    "a < parameters.x ? (Reals)parameters.x : a > parameters.y ? (Reals)parameters.y : a",
    "fabs(a)",
    "rint(a)",
    "ceil(a)",
    "a < 0 ? parameters.x * expm1(a) : a",
    "exp(a)",
    "floor(a)",
    "a < -20.0f ? (Reals)0 : 0.5f * a * erfc(-M_SQRT1_2_F * a)",
    "a <= -3.0f ? (Reals)0 : a * fmin(a * (1.0f / 6) + 0.5f, 1.0f)",
    "a < 0 ? parameters.x * a : a",
    "log(a)",
    "-a",
    "sigmoid(a)",
    "a * a",
    "sqrt(a)",
    "rsqrt(a)",
    "tanh(a)",
    "cbrt(a)",
    "cos(a)",
    "sin(a)",
    nullptr,
    nullptr,
    nullptr,
    "fabs(a) > 0 ? copysign((Reals)1, a) : a",
    "a * sigmoid(a)",
    "a * sigmoid(1.5957691216f * (a + 0.044715f * a * a * a))",
};
constexpr const char* kBinary[] = {"a + b",
                                   "a - b",
                                   "a * b",
                                   "a / b",
                                   "GREATER(a, b)",
                                   "LESSER(a, b)",
                                   "copysign(a, b)",
                                   "(a - b) * (a - b)",
                                   "a < 0 ? a * b : a",
                                   "fmod(a, b)",
                                   "atan2(a, b)",
                                   "pow(a, b)",
                                   nullptr,
                                   nullptr,
                                   nullptr,
                                   nullptr,
                                   nullptr,
                                   nullptr,
                                   "(a == -INFINITY ? (Reals)0 : a * sigmoid(a)) * b"};
constexpr const char* kGeneral[] = {"a",
                                    "erf(a)",
                                    "a + b",
                                    "a - b",
                                    "a * b",
                                    "a / b",
                                    "fmod(a, b)",
                                    nullptr,
                                    nullptr,
                                    "pow(a, b)",
                                    "GREATER(a, b)",
                                    "LESSER(a, b)",
                                    "TRUTH(a == b)",
                                    "TRUTH(a != b)",
                                    "TRUTH(a < b)",
                                    "TRUTH(a <= b)"};
constexpr const char* kFunctions[] = {"floor(a)", "ceil(a)", "rint(a)",  "sqrt(a)",  "exp(a)",   "expm1(a)", "log(a)",
                                      "log1p(a)", "sin(a)",  "cos(a)",   "tan(a)",   "asin(a)",  "acos(a)",  "sinh(a)",
                                      "cosh(a)",  "tanh(a)", "asinh(a)", "acosh(a)", "atanh(a)", "erfc(a)"};
constexpr const char* kDequantize[] = {"a"};

/// Innermost first, with the axes merged along which both inputs go on as they did.
std::vector<cl_int4> broadcast_axes(const Tensor& a, const Tensor& b, const Tensor& y) {
  std::vector<cl_int4> axes;
  std::array<int64_t, 2> counts = {1, 1};
  for (int depth = 1; depth <= y.rank; ++depth) {
    const int64_t size = y.shape[y.rank - depth];
    if (size == 1) continue;
    std::array<int64_t, 2> strides = {};
    for (size_t side = 0; const Tensor* x : {&a, &b}) {
      if (depth <= x->rank && x->shape[x->rank - depth] != 1)
        strides[side] = std::exchange(counts[side], counts[side] * size);
      ++side;
    }
    const auto goes_on = [&](size_t side) {
      return strides[side] == int64_t{axes.back().s[0]} * axes.back().s[1 + side];
    };
    if (!axes.empty() && goes_on(0) && goes_on(1)) {
      axes.back().s[0] *= static_cast<cl_int>(size);
    } else {
      axes.push_back(ints(size, strides[0], strides[1]));
    }
  }
  return axes.empty() ? std::vector{ints(1, 0, 0)} : axes;
}

template <const auto& kFormulas>
void plan_formula(const Node& node, Plan& plan) {
  const Tensor& second = node.input(node.has_input(1) ? 1 : 0);
  const Operand a = plan.read(node.input());
  const Operand b = plan.read(second);
  const Operand y = plan.write(node);
  const std::vector<cl_int4> axes = broadcast_axes(node.input(), second, node.output());
  const int64_t rows = count_of(node.output()) / axes[0].s[0];
  // A conversion may be told to divide by the scale.
  const bool converts = node.integer(0) == 0;
  const cl_float2 parameters = {
      {static_cast<float>(node.real(1)), converts ? y.quantization.scale : static_cast<float>(node.real(2))}};
  plan.launch({sources::elementwise,
               "elementwise",
               {{"IN", a.type}, {"OTHER", b.type}, {"OUT", y.type}, {"FORMULA", kFormulas[node.integer(0)]}}},
              {divide_up(axes[0].s[0], plan.settings.tuning.lanes), rows, 1}, a.buffer, b.buffer, y.buffer,
              plan.table(axes), ints(std::ssize(axes), rows), parameters, a.input_coding(), b.input_coding(),
              y.output_coding());
}

template <const auto& kFormulas>
bool has_formula(const Node& node) {
  if (node.integer(0) >= std::ssize(kFormulas) || kFormulas[node.integer(0)] == nullptr) return false;
  const bool compares = std::string_view(kFormulas[node.integer(0)]).starts_with("TRUTH");
  return has_reals(node.input()) && (!node.has_input(1) || has_reals(node.input(1))) &&
         (compares || has_reals(node.output()));
}

/// From a plain integer, which a float might not hold, or a bool.
bool is_integer_cast(const Node& node) {
  const auto is_integer = [](const Tensor& x) {
    return x.quantization.scale == 0 && x.channel_scales == nullptr &&
           (is_byte(x) || x.type == weebill_type_int32 || x.type == weebill_type_int64);
  };
  return node.integer(0) == 0 && (is_integer(node.input()) || node.input().type == weebill_type_bool) &&
         (is_integer(node.output()) || node.output().type == weebill_type_float32);
}

void plan_general(const Node& node, Plan& plan) {
  if (!is_integer_cast(node)) return plan_formula<kGeneral>(node, plan);
  const Operand x = plan.read(node.input());
  const Operand y = plan.write(node);
  const int64_t count = count_of(node.output());
  plan.launch({sources::cast, "cast", {{"IN", x.type}, {"TARGET", y.type}}},
              {divide_up(count, plan.settings.tuning.lanes), 1, 1}, x.buffer, y.buffer, static_cast<cl_int>(count));
}

template <const auto& kFormulas>
constexpr Op by_formula(std::string_view name) {
  return {name, has_formula<kFormulas>, planned_by<plan_formula<kFormulas>>};
}

constexpr Op kOps[] = {
    by_formula<kBinary>("binary"),
    by_formula<kDequantize>("dequantize"),
    by_formula<kFunctions>("function"),
    {"general", [](const Node& node) { return is_integer_cast(node) || has_formula<kGeneral>(node); },
     planned_by<plan_general>},
    by_formula<kUnary>("unary")};

}  // namespace

std::span<const Op> elementwise_ops() { return kOps; }

}  // namespace weebill::opencl
