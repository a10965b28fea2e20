// What the elementwise operators, reduce and softmax should give, as plain loops in double, and random shapes for them.
#pragma once

#include <xnnpack.h>

#include <cstdint>
#include <span>
#include <vector>

#include "test/support/any_tensor.h"

namespace weebill::test {

using Dims = std::vector<size_t>;

size_t element_count(const Dims& dims);

/// One to six axes, many of size 1, one of which is sometimes long enough to be cut into tasks and stages.
Dims random_dims(Random& random);

/// `dims` with some axes set to 1 and some leading ones dropped.
Dims random_broadcast_source(Random& random, const Dims& dims);

/// At least one axis, in any order, some counted from the end.
std::vector<int64_t> random_axes(Random& random, size_t rank);

bool has_operation(xnn_datatype datatype, xnn_binary_operator operation);
bool has_operation(xnn_datatype datatype, xnn_unary_operator operation);

/// The error that the kernels' contracts allow.
double stated_ulps(xnn_unary_operator operation);
double stated_ulps(xnn_binary_operator operation);
inline constexpr double kSoftmaxUlps = 8;

/// With broadcasting.
std::vector<double> exact_binary(xnn_binary_operator operation, const AnyTensor& a, const Dims& a_dims,
                                 const AnyTensor& b, const Dims& b_dims);

double exact_unary(xnn_unary_operator operation, const xnn_unary_params& params, double x, xnn_datatype input_datatype,
                   xnn_datatype output_datatype);

std::vector<double> exact_reduce(xnn_reduce_operator operation, const std::vector<double>& input, const Dims& dims,
                                 const std::vector<int64_t>& axes);

std::vector<double> exact_softmax(std::span<const double> row);

}  // namespace weebill::test
