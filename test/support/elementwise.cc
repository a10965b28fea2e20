#include "test/support/elementwise.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <utility>

#include "microkernels/elementwise/unary.h"

namespace weebill::test {
namespace {

double wrapped(uint64_t bits) { return static_cast<int32_t>(bits); }

double integer_binary(xnn_binary_operator operation, int64_t a, int64_t b) {
  const int64_t magnitude = std::abs(b);
  const int64_t remainder = b == 0 ? 0 : (a % magnitude + magnitude) % magnitude;
  const int shift = static_cast<int>(b & 31);
  switch (operation) {
    case xnn_binary_add:
      return wrapped(a + b);
    case xnn_binary_subtract:
      return wrapped(a - b);
    case xnn_binary_multiply:
      return wrapped(a * b);
    case xnn_binary_divide:
      return b == 0 ? 0 : wrapped((a - remainder) / b);
    case xnn_binary_maximum:
      return wrapped(std::max(a, b));
    case xnn_binary_minimum:
      return wrapped(std::min(a, b));
    case xnn_binary_copysign:
      return wrapped(b < 0 ? -std::abs(a) : std::abs(a));
    case xnn_binary_modulus:
      return wrapped(remainder);
    case xnn_binary_bitwise_and:
      return wrapped(a & b);
    case xnn_binary_bitwise_or:
      return wrapped(a | b);
    case xnn_binary_bitwise_xor:
      return wrapped(a ^ b);
    case xnn_binary_shift_left:
      return wrapped(a << shift);
    case xnn_binary_shift_right_logical:
      return wrapped(static_cast<uint32_t>(a) >> shift);
    case xnn_binary_shift_right_arithmetic:
      return wrapped(a >> shift);
    default: {
      if (b <= 0) return a == 0 && b != 0 ? 0 : std::trunc(std::pow(a, b));
      const auto root = static_cast<uint64_t>(static_cast<int64_t>(integer_binary(xnn_binary_pow, a, b / 2)));
      return wrapped(root * root * (b % 2 == 0 ? 1 : a));
    }
  }
}

double real_binary(xnn_binary_operator operation, double a, double b) {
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
      return std::isunordered(a, b) ? NAN : std::max(a, b);
    case xnn_binary_minimum:
      return std::isunordered(a, b) ? NAN : std::min(a, b);
    case xnn_binary_copysign:
      return std::copysign(a, b);
    case xnn_binary_squared_difference:
      return (a - b) * (a - b);
    case xnn_binary_prelu:
      return a < 0 ? a * b : a;
    case xnn_binary_modulus:
      return std::fmod(a, b);
    case xnn_binary_atan2:
      return std::atan2(a, b);
    default:
      return std::pow(a, b);
  }
}

double integer_unary(xnn_unary_operator operation, const xnn_unary_params& params, int64_t x) {
  switch (operation) {
    case xnn_unary_clamp:
      return std::clamp<double>(static_cast<double>(x), std::trunc(params.clamp.min), std::trunc(params.clamp.max));
    case xnn_unary_abs:
      return wrapped(std::abs(x));
    case xnn_unary_negate:
      return wrapped(-x);
    case xnn_unary_square:
      return wrapped(x * x);
    case xnn_unary_count_leading_zeros:
      return std::countl_zero(static_cast<uint32_t>(x));
    case xnn_unary_bitwise_not:
      return wrapped(~x);
    case xnn_unary_popcount:
      return std::popcount(static_cast<uint32_t>(x));
    case xnn_unary_sign:
      return x == 0 ? 0 : x < 0 ? -1 : 1;
    default:
      return wrapped(x);
  }
}

const std::pair<xnn_unary_operator, double (*)(double)> kInCLibrary[] = {
    {xnn_unary_abs, std::fabs},         {xnn_unary_bankers_rounding, std::nearbyint},
    {xnn_unary_ceiling, std::ceil},     {xnn_unary_exp, std::exp},
    {xnn_unary_floor, std::floor},      {xnn_unary_log, std::log},
    {xnn_unary_square_root, std::sqrt}, {xnn_unary_tanh, std::tanh},
    {xnn_unary_cube_root, std::cbrt},   {xnn_unary_cosine, std::cos},
    {xnn_unary_sine, std::sin}};

double real_unary(xnn_unary_operator operation, const xnn_unary_params& params, double x) {
  if (std::isnan(x)) return x;
  if (operation >= kUnarySilu) {
    const auto narrow = static_cast<float>(x);
    const double gate =
        1 / (1 + std::exp(-double{operation == kUnarySilu ? narrow
                                                          : narrow * (narrow * narrow * 0.0713548163F + 1.59576912F)}));
    return gate < FLT_MIN ? 0 : x * gate;
  }
  for (const auto& [listed, function] : kInCLibrary) {
    if (listed == operation) return function(x);
  }
  switch (operation) {
    case xnn_unary_clamp:
      return std::clamp<double>(x, params.clamp.min, params.clamp.max);
    case xnn_unary_elu:
      return x < 0 ? params.elu.alpha * std::expm1(x) : x;
    case xnn_unary_gelu:
      return std::isinf(x) ? std::max(x, 0.0) : x * std::erfc(-x / std::sqrt(2.0)) / 2;
    case xnn_unary_hardswish:
      return x <= -3 ? 0 : x * std::min(x + 3, 6.0) / 6;
    case xnn_unary_leaky_relu:
      return x < 0 ? x * params.leaky_relu.negative_slope : x;
    case xnn_unary_negate:
      return -x;
    case xnn_unary_sigmoid:
      return 1 / (1 + std::exp(-x));
    case xnn_unary_square:
      return x * x;
    case xnn_unary_reciprocal_square_root:
      return 1 / std::sqrt(x);
    case xnn_unary_sign:
      return x == 0 ? 0 : std::copysign(1, x);
    default:
      return x;
  }
}

/// Where the element at `index` of a tensor of `dims` lies in one of `source_dims` that is broadcast to it.
size_t source_index(size_t index, const Dims& dims, const Dims& source_dims) {
  size_t result = 0;
  size_t stride = 1;
  for (size_t depth = 1; depth <= source_dims.size(); ++depth) {
    const size_t size = source_dims[source_dims.size() - depth];
    if (size != 1) result += index % size * stride;
    index /= dims[dims.size() - depth];
    stride *= size;
  }
  return result;
}

/// A byte's real value is the FP32 product, which decides on which side of a step or a pole it falls.
double as_operand(double value, xnn_datatype datatype) {
  return datatype == xnn_datatype_int32 ? value : static_cast<float>(value);
}

}  // namespace

size_t element_count(const Dims& dims) {
  size_t count = 1;
  for (const size_t size : dims) count *= size;
  return count;
}

Dims random_dims(Random& random) {
  Dims dims(random.between(1, XNN_MAX_TENSOR_DIMS));
  for (size_t& size : dims) size = random.between(1, 3);
  size_t& long_axis = dims[random.between(0, dims.size() - 1)];
  long_axis = 1;
  long_axis = random.between(1, random.one_in(30) ? 50000 / element_count(dims) : 70);
  return dims;
}

Dims random_broadcast_source(Random& random, const Dims& dims) {
  Dims source(dims.begin() + static_cast<ptrdiff_t>(random.one_in(3) ? random.between(0, dims.size()) : 0), dims.end());
  for (size_t& size : source) size = random.one_in(3) ? 1 : size;
  return source;
}

std::vector<int64_t> random_axes(Random& random, size_t rank) {
  std::vector<int64_t> axes;
  const size_t certain = random.between(0, rank - 1);
  for (size_t axis = 0; axis < rank; ++axis) {
    if (axis != certain && !random.one_in(3)) continue;
    const auto position = static_cast<ptrdiff_t>(random.between(0, axes.size()));
    axes.insert(axes.begin() + position,
                static_cast<int64_t>(axis) - (random.one_in(3) ? static_cast<int64_t>(rank) : 0));
  }
  return axes;
}

bool has_operation(xnn_datatype datatype, xnn_binary_operator operation) {
  if (datatype != xnn_datatype_int32) return operation < xnn_binary_bitwise_and;
  return operation != xnn_binary_squared_difference && operation != xnn_binary_prelu && operation != xnn_binary_atan2;
}

bool has_operation(xnn_datatype datatype, xnn_unary_operator operation) {
  const bool counts_bits = operation >= xnn_unary_count_leading_zeros && operation <= xnn_unary_popcount;
  if (datatype != xnn_datatype_int32) return !counts_bits;
  return counts_bits || operation <= xnn_unary_abs || operation == xnn_unary_negate || operation == xnn_unary_square ||
         operation == xnn_unary_sign;
}

double stated_ulps(xnn_unary_operator operation) {
  if (operation >= kUnarySilu) return 9;
  switch (operation) {
    case xnn_unary_cube_root:
      return 1;
    case xnn_unary_exp:
    case xnn_unary_log:
    case xnn_unary_reciprocal_square_root:
      return 1.5;
    case xnn_unary_cosine:
    case xnn_unary_sine:
      return 2.5;
    case xnn_unary_elu:
    case xnn_unary_hardswish:
    case xnn_unary_tanh:
      return 3;
    case xnn_unary_sigmoid:
      return 4;
    case xnn_unary_gelu:
      return 14;
    default:
      return 0.5;
  }
}

double stated_ulps(xnn_binary_operator operation) {
  if (operation == xnn_binary_squared_difference) return 2.5;
  return operation == xnn_binary_atan2 || operation == xnn_binary_pow ? 2 : 0.5;
}

std::vector<double> exact_binary(xnn_binary_operator operation, const AnyTensor& a, const Dims& a_dims,
                                 const AnyTensor& b, const Dims& b_dims) {
  Dims dims = a_dims.size() > b_dims.size() ? a_dims : b_dims;
  const Dims& other = a_dims.size() > b_dims.size() ? b_dims : a_dims;
  for (size_t depth = 1; depth <= other.size(); ++depth) {
    if (dims[dims.size() - depth] == 1) dims[dims.size() - depth] = other[other.size() - depth];
  }
  const xnn_datatype datatype = a.encoding().datatype;
  std::vector<double> result(element_count(dims));
  for (size_t i = 0; i < result.size(); ++i) {
    const double x = as_operand(a[source_index(i, dims, a_dims)], datatype);
    const double y = as_operand(b[source_index(i, dims, b_dims)], datatype);
    result[i] = datatype == xnn_datatype_int32
                    ? integer_binary(operation, static_cast<int64_t>(x), static_cast<int64_t>(y))
                    : real_binary(operation, x, y);
  }
  return result;
}

double exact_unary(xnn_unary_operator operation, const xnn_unary_params& params, double x, xnn_datatype input_datatype,
                   xnn_datatype output_datatype) {
  x = as_operand(x, input_datatype);
  if (std::abs(x) < FLT_MIN) x = std::copysign(0, x);
  if (output_datatype != xnn_datatype_int32) return real_unary(operation, params, x);
  if (input_datatype == xnn_datatype_int32) return integer_unary(operation, params, static_cast<int64_t>(x));
  return std::isnan(x) ? 0 : std::clamp(std::round(x), -0x1p31, 0x1p31 - 128);
}

std::vector<double> exact_reduce(xnn_reduce_operator operation, const std::vector<double>& input, const Dims& dims,
                                 const std::vector<int64_t>& axes) {
  Dims kept = dims;
  for (const int64_t axis : axes) kept[(axis + dims.size()) % dims.size()] = 1;
  std::vector<double> result(element_count(kept));
  const double terms = static_cast<double>(input.size()) / static_cast<double>(result.size());
  for (size_t i = 0; i < input.size(); ++i) result[source_index(i, dims, kept)] += input[i];
  for (double& sum : result) sum /= operation == xnn_reduce_mean ? terms : 1;
  return result;
}

std::vector<double> exact_softmax(std::span<const double> row) {
  double top = -INFINITY;
  for (const double x : row) top = std::max(top, x);
  std::vector<double> result;
  double total = 0;
  for (const double x : row) {
    result.push_back(x == INFINITY ? 1 : std::exp(double{static_cast<float>(x - top)}));
    total += result.back();
  }
  for (double& weight : result) weight /= total;
  return result;
}

}  // namespace weebill::test
