// The language in which importers write a format's operators. Each function adds nodes, and may throw a Refusal.
#pragma once

#include <xnnpack.h>

#include "builder/builder.h"
#include "graph/primitives/cumulative_sum.h"
#include "graph/primitives/gather.h"
#include "graph/primitives/generic_elementwise.h"
#include "graph/primitives/pad_with_border.h"
#include "graph/primitives/real_function.h"
#include "graph/primitives/reduce.h"
#include "graph/primitives/slice.h"

namespace weebill::builder {

using graph::Elementwise;
using graph::RealFunction;
using graph::Reduction;

/// One tensor or several.
struct Results : Tensors {
  Results(Tensor only) : Tensors{only} {}            // NOLINT(google-explicit-constructor)
  Results(Tensors all) : Tensors(std::move(all)) {}  // NOLINT(google-explicit-constructor)
};

/// Adds a node with one output, by default of its first input's type.
template <class Attributes>
Tensor apply(const graph::OpWith<Attributes>& op, const std::type_identity_t<Attributes>& attributes,
             const Tensors& inputs, std::optional<Type> type = {}) {
  return inputs.at(0).builder().add(op, attributes, inputs, {type.value_or(inputs[0].type())})[0];
}

/// An operand that may be a number, which then takes the type of the tensor beside it.
struct Operand {
  Operand(Tensor given) : tensor(given) { given.builder(); }  // NOLINT(google-explicit-constructor)
  Operand(double given) : number(given) {}                    // NOLINT(google-explicit-constructor)
  Tensor beside(const Operand& other) const {
    return tensor ? tensor : other.tensor.builder().scalar(number, other.tensor.element());
  }

  Tensor tensor;
  double number = 0;
};

// Elementwise, on plain types.
Tensor unary(xnn_unary_operator operation, Tensor x, float parameter = 0);
inline Tensor unary(RealFunction function, Tensor x) { return apply(graph::kRealFunction, function, {x}); }
Tensor clamp(Tensor x, Clamp range);
/// Of a type of up to 16 bits.
Clamp range_of(Element integer);
/// It takes a vector kernel where there is one. A comparison gives bools.
Tensor binary(Elementwise operation, Operand a, Operand b);
inline Tensor operator+(Operand a, Operand b) { return binary(Elementwise::kAdd, a, b); }
inline Tensor operator-(Operand a, Operand b) { return binary(Elementwise::kSubtract, a, b); }
inline Tensor operator*(Operand a, Operand b) { return binary(Elementwise::kMultiply, a, b); }
inline Tensor operator/(Operand a, Operand b) { return binary(Elementwise::kDivide, a, b); }
inline Tensor maximum(Operand a, Operand b) { return binary(Elementwise::kMaximum, a, b); }
inline Tensor minimum(Operand a, Operand b) { return binary(Elementwise::kMinimum, a, b); }
inline Tensor less(Operand a, Operand b) { return binary(Elementwise::kLess, a, b); }
inline Tensor equal(Operand a, Operand b) { return binary(Elementwise::kEqual, a, b); }
inline Tensor operator%(Operand a, Operand b) { return binary(Elementwise::kRemainder, a, b); }
inline Tensor operator&(Operand a, Operand b) { return binary(Elementwise::kAnd, a, b); }
inline Tensor operator|(Operand a, Operand b) { return binary(Elementwise::kOr, a, b); }
inline Tensor operator^(Operand a, Operand b) { return binary(Elementwise::kXor, a, b); }
inline Tensor operator<<(Operand a, Operand b) { return binary(Elementwise::kShiftLeft, a, b); }
inline Tensor operator>>(Operand a, Operand b) { return binary(Elementwise::kShiftRight, a, b); }
/// Of two positive integers.
inline Tensor quotient_up(Tensor a, Operand b) { return (a + b - 1) / b; }
Tensor arc_tangent(Tensor y, Operand x);
Tensor power(Tensor x, Operand exponent);
/// Accurate for a small x too.
Tensor log_of_one_plus(Tensor x);
Tensor softplus(Tensor x);
Tensor prelu(Tensor x, Tensor slope);
Tensor where(Tensor condition, Operand a, Operand b);
/// A complex number gives its real part to any other type.
Tensor cast(Tensor x, Element element);
/// The same bits. Narrower elements get a last axis for the parts of each, and wider ones lose it.
Tensor bitcast(Tensor x, Element element);
/// Between complex numbers and a last axis of their real and imaginary parts.
Tensor complex_parts(Tensor x);
Tensor as_complex(Tensor parts);
/// Plain nibbles take a byte each, and any other type stays.
inline Tensor in_bytes(Tensor x) { return x.type().bits() == 4 ? cast(x, in_whole_bytes(x.element())) : x; }
/// FP64 stays, and any other type becomes FP32.
inline Tensor at_least_fp32(Tensor x) { return x.element() == Element::kDouble ? x : cast(x, Element::kFloat); }

// Quantization.
Tensor reinterpret(Tensor x, const Type& type);
/// A quantized tensor's real numbers, in FP32. Any other stays as it is.
Tensor real(Tensor x);
/// As a cast to FP32, but a matrix of 16-bit weights is left for the passes, which may keep it as it is.
Tensor widen(Tensor x);
/// To bytes with a scale for each row of the innermost `axes`, which only products read. If it `shares_range`, the rows
/// all get ONNX's scale for the whole.
Tensor quantize_dynamically(Tensor x, uint8_t axes, bool shares_range);
/// Keeps the real numbers, as nearly as `type` can.
Tensor convert(Tensor x, const Type& type);

// Shapes. A list of sizes is a vector of INT64, and constant where they are known.
graph::AxisList axis_list(const Integers& axes);
Tensor shape_of(Tensor x);
// These two give lists of one.
Tensor size_of(Tensor x, int64_t axis);
Tensor rank_of(Tensor x);
/// The number of elements that a list of sizes makes, as a list of one.
Tensor product_of(Tensor sizes);
/// The shape of `x`, with `sizes` in place of one axis.
Tensor shape_with(Tensor x, int64_t axis, Tensor sizes);
/// The axes of `x` from `first` on.
Tensor axes_from(Tensor x, int64_t first);
/// The sizes, after as many ones as make kMaxRank.
Tensor at_full_rank(Tensor sizes);
/// −1 is the rest. Unless it `allows_zero`, 0 is the input's size on that axis.
Tensor reshape(Tensor x, Tensor sizes, bool allows_zero = true);
Tensor reshape(Tensor x, const Integers& sizes);
Tensor expand_dims(Tensor x, const Integers& axes);
Tensor squeeze(Tensor x, const Integers& axes);
/// Merges the axes between the cuts, which lie before the axes listed.
Tensor flatten(Tensor x, const Integers& cuts);
/// As [all that lies before the axis, the axis, all that lies after it].
Tensor around_axis(Tensor x, int64_t axis);
/// For an operand that must have one element.
Tensor as_scalar(Tensor x);
/// The same, as a list of one INT64.
Tensor as_list(Tensor x);
/// A vector with an element for each index of an `axis` of `x`, laid along it for broadcasting. One of a single element
/// serves for all.
Tensor along_axis(Tensor vector, Tensor x, int64_t axis);

// These give `x` back, and refuse any other shape: at once if they can, or else at each reshape. None stays none.
/// A negative size is any.
Tensor ensure_shape(Tensor x, Tensor sizes);
Tensor ensure_size(Tensor x, int64_t axis, Tensor size);
Tensor ensure_rank(Tensor x, size_t rank);
/// It must broadcast to the shape of `whole`.
Tensor ensure_within(Tensor x, Tensor whole);
/// A true scalar, or a failure with that sentence unless all the `conditions` hold. It counts only if it is read.
Tensor assertion(Tensor conditions, std::string_view sentence);
/// Gives the numbers of `x` back, after that assertion.
Tensor provided(Tensor x, Tensor conditions, std::string_view sentence);

// Moving elements.
Tensor transpose(Tensor x, const Integers& order);
Tensor reverse_axes(Tensor x);
/// Makes the first axis the one at `place`.
Tensor move_first_axis(Tensor x, int64_t place);
/// Swaps the last two axes. What turns out to be a vector stays as it is.
Tensor transpose_matrices(Tensor x);
Tensor slice(Tensor x, int64_t axis, int64_t start, int64_t end = INT64_MAX, int64_t step = 1);
Tensor slice(Tensor x, Tensor starts, Tensor ends, Tensor axes = {}, Tensor steps = {},
             graph::SliceAttributes::Bounds bounds = {});
inline Tensor reverse(Tensor x, int64_t axis) { return slice(x, axis, -1, INT64_MIN, -1); }
/// The slice at `index`, without that axis.
Tensor pick(Tensor x, int64_t axis, int64_t index);
Tensor concatenate(const Tensors& parts, int64_t axis = 0);
Tensors split(Tensor x, int64_t axis, size_t parts);
Tensors split(Tensor x, int64_t axis, size_t parts, Tensor sizes);
/// `pads` has what goes before each axis, then what goes after each.
Tensor pad(Tensor x, Tensor pads, Tensor value = {}, graph::Border border = graph::Border::kConstant, Tensor axes = {});
Tensor pad(Tensor x, int64_t axis, int64_t before, int64_t after);
/// Cuts an axis to `length`, or fills it up with zeros.
Tensor with_length(Tensor x, int64_t axis, Tensor length);
Tensor expand(Tensor x, Tensor sizes);
inline Tensor filled(Tensor sizes, double number, Element element) {
  return expand(sizes.builder().scalar(number, element), sizes);
}
/// 0, 1 and so on below a scalar.
Tensor count_to(Tensor limit);
inline Tensor gather(Tensor x, Tensor indices, int64_t axis = 0) {
  return apply(graph::kGather, {axis, 0}, {x, indices});
}

Tensor reduce(Reduction operation, Tensor x, const Integers& axes, bool keeps_axes = true);
/// Without `axes`, or with none in it, it reduces all if `defaults_to_all`.
Tensor reduce(Reduction operation, Tensor x, Tensor axes, bool keeps_axes, bool defaults_to_all);
inline Tensor cumulative_sum(Tensor x, int64_t axis = 0, graph::CumulativeSumAttributes attributes = {}) {
  return apply(graph::kCumulativeSum, attributes, {x, x.builder().list({axis})});
}
Tensor softmax(Tensor x, int64_t axis);
Tensor log_softmax(Tensor x, int64_t axis);
/// x / (bias + alpha × the sum of the squares in a window along `axis`)^beta
Tensor normalize_locally(Tensor x, int64_t axis, int64_t before, int64_t after, double bias, double alpha, double beta);

/// Products of bytes that have been through with_zero_point() are exact sums in INT32, here and in convolutions.
inline Tensor with_zero_point(Tensor bytes, int32_t zero_point) {
  return reinterpret(bytes, {bytes.element(), Scaling::kPerTensor, 0, zero_point});
}
inline Type type_of_sums(Tensor x) { return x.type().is_quantized_byte() ? Type{Element::kInt32} : x.type(); }
/// As NumPy's.
Tensor matrix_multiply(Tensor a, Tensor b);
/// The filter is [outputs, inputs], unless it `is_transposed`. One with a scale for each channel has an FP32 input
/// quantized as a whole, as ONNX's DynamicQuantizeLinear does.
Tensor fully_connect(Tensor x, Tensor filter, Tensor bias = {}, bool is_transposed = false);
/// The same with a quantized filter and an FP32 output. An FP32 input may be rounded to bytes, a block at a time.
Tensor fully_connect_quantized(Tensor x, Tensor filter, Tensor bias, bool is_transposed, bool rounds_blocks = false);

}  // namespace weebill::builder
