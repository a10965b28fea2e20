// The binary and unary operators, dynamic quantization, reduce and softmax beside XNNPACK's.
#include <gtest/gtest.h>
#include <xnnpack.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/status.h"
#include "test/support/elementwise.h"
#include "test/support/operator.h"
#include "test/support/rows.h"

namespace weebill::test {
namespace {

class Differential : public testing::Test {
 protected:
  void SetUp() override {
    if (!load_xnnpack()) GTEST_SKIP() << "XNNPACK is not installed";
  }
};

/// Creates, reshapes and sets up an operator that writes `output`.
using Prepare = std::function<xnn_status(Library, const AnyTensor& output, xnn_operator_t* op)>;

AnyTensor readable_by_xnnpack(const Encoding& encoding, size_t count) {
  return {encoding, count, Edge::kBegin, 64 + XNN_EXTRA_BYTES};
}

/// The statuses must be equal, and the outputs close: relative to the larger of 1 and their size, or in steps.
void compare(const Encoding& encoding, size_t count, const Prepare& prepare, double half_tolerance = 4e-3,
             double steps = 1) {
  const auto run = [&](Library library, const AnyTensor& output) {
    ScopedOperator op(library);
    WEEBILL_TRY(prepare(library, output, op.out()));
    return XNN(library, xnn_run_operator)(op, nullptr);
  };
  const AnyTensor ours = readable_by_xnnpack(encoding, count);
  const AnyTensor theirs = readable_by_xnnpack(encoding, count);
  ASSERT_EQ(run(Library::kWeebill, ours), run(Library::kXnnpack, theirs));
  // XNNPACK truncates to BF16, after each of up to three steps.
  const double tolerance = encoding.datatype == xnn_datatype_fp32   ? 1e-5
                           : encoding.datatype == xnn_datatype_fp16 ? half_tolerance
                           : encoding.datatype == xnn_datatype_bf16 ? 3 * 0x1p-7
                                                                    : 0;
  for (size_t i = 0; i < count; ++i) {
    const double allowed = encoding.is_quantized() ? 1.001 * steps * encoding.quantization.scale
                                                   : tolerance * std::max(1.0, std::abs(theirs[i]));
    if (ours[i] == theirs[i] || std::abs(ours[i] - theirs[i]) <= allowed ||
        (std::isnan(ours[i]) && std::isnan(theirs[i])))
      continue;
    FAIL() << "element " << i << " in datatype " << encoding.datatype << " is " << ours[i] << ", and XNNPACK's "
           << theirs[i];
  }
}

/// Positive values, for where XNNPACK's answer to others is not a number that its type can hold, or not the true one.
void make_positive(AnyTensor& tensor, Random& random) {
  const xnn_quantization_params quantization = tensor.encoding().quantization;
  const bool is_integer = tensor.encoding().is_quantized() || tensor.encoding().datatype == xnn_datatype_int32;
  for (size_t i = 0; i < tensor.size(); ++i) {
    tensor.set(i,
               is_integer ? static_cast<float>(quantization.zero_point + random.integer(1, 60)) : random.real(0.1F, 4));
  }
}

/// With room above the zero point for make_positive().
Encoding input_encoding(Random& random, xnn_datatype datatype) {
  Encoding encoding = Encoding::random(random, datatype);
  encoding.quantization.zero_point /= 2;
  return encoding;
}

xnn_datatype any_datatype(Random& random) {
  return random.one_in(20) ? random.pick({xnn_datatype_invalid, xnn_datatype_qint32, xnn_datatype_qdint8})
                           : kElementwiseTypes[random.between(0, 5)];
}

Rows any_rows(Random& random) {
  Rows rows = Rows::random(random);
  if (random.one_in(20)) *random.pick({&rows.input_stride, &rows.output_stride}) = rows.channels - 1;
  return rows;
}

TEST_F(Differential, Binary) {
  for (uint64_t seed = 0; seed < 1000; ++seed) {
    Random random(seed);
    const auto operation =
        static_cast<xnn_binary_operator>(random.integer(xnn_binary_invalid, xnn_binary_shift_right_arithmetic));
    SCOPED_TRACE(testing::Message() << "seed " << seed << ", operator " << operation);
    const xnn_datatype datatype = any_datatype(random);
    const Dims dims = random_dims(random);
    Dims a_dims = random.one_in(2) ? dims : random_broadcast_source(random, dims);
    Dims b_dims = random_broadcast_source(random, dims);
    if (random.one_in(2)) std::swap(a_dims, b_dims);
    if (random.one_in(30) && !a_dims.empty() && a_dims.back() > 1) b_dims = {a_dims.back() + 1};
    if (random.one_in(30)) b_dims = Dims(XNN_MAX_TENSOR_DIMS + 1, 1);
    AnyTensor a = readable_by_xnnpack(input_encoding(random, datatype), element_count(a_dims)).randomize(random);
    AnyTensor b = readable_by_xnnpack(input_encoding(random, datatype), element_count(b_dims)).randomize(random);
    if (operation == xnn_binary_pow && a.encoding().is_quantized()) make_positive(a, random);
    if (operation == xnn_binary_pow ||
        (datatype != xnn_datatype_int32 && (operation == xnn_binary_divide || operation == xnn_binary_modulus))) {
      make_positive(b, random);
    }
    const Encoding to = Encoding::random(random, datatype);
    compare(to, element_count(dims), [&](Library library, const AnyTensor& output, xnn_operator_t* op) {
      WEEBILL_TRY(XNN(library, xnn_create_binary_elementwise_nd)(operation, datatype, &a.encoding().quantization,
                                                                 &b.encoding().quantization, &to.quantization, 0, op));
      WEEBILL_TRY(XNN(library, xnn_reshape_binary_elementwise_nd)(*op, a_dims.size(), a_dims.data(), b_dims.size(),
                                                                  b_dims.data(), nullptr));
      return XNN(library, xnn_setup_binary_elementwise_nd)(*op, a.data(), b.data(), output.data());
    });
  }
}

TEST_F(Differential, Unary) {
  for (uint64_t seed = 0; seed < 1200; ++seed) {
    Random random(seed);
    const auto operation = random.one_in(5)
                               ? xnn_unary_convert
                               : static_cast<xnn_unary_operator>(random.integer(xnn_unary_invalid, xnn_unary_sign));
    const xnn_datatype from = any_datatype(random);
    const xnn_datatype to = operation == xnn_unary_convert || random.one_in(20) ? any_datatype(random) : from;
    SCOPED_TRACE(testing::Message() << "seed " << seed << ", operator " << operation << " from datatype " << from);
    const xnn_unary_params params = {
        .clamp = {operation == xnn_unary_clamp ? random.real(-3, 1) : random.real(0.1F, 1), random.real(1, 6)}};
    const Rows rows = any_rows(random);
    AnyTensor input = readable_by_xnnpack(input_encoding(random, from), rows.input_size()).randomize(random);
    if (operation == xnn_unary_log || operation == xnn_unary_square_root ||
        operation == xnn_unary_reciprocal_square_root) {
      make_positive(input, random);
    }
    compare(Encoding::random(random, to), rows.output_size(),
            [&](Library library, const AnyTensor& output, xnn_operator_t* op) {
              return prepare_unary(library, operation, &params, rows, input, output, op);
            });
  }
}

TEST_F(Differential, DynamicQuantization) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    SCOPED_TRACE(seed);
    const Rows rows = Rows::random(random);
    const bool is_half = random.one_in(2);
    const float low = random.real(-6, 1);
    AnyTensor input = readable_by_xnnpack({is_half ? xnn_datatype_fp16 : xnn_datatype_fp32}, rows.input_size());
    input.randomize(random, low, low + 5);
    for (size_t i = 0; seed % 10 == 0 && i < rows.channels; ++i) input.set(i, 0);
    std::vector<xnn_quantization_params> ours(rows.count + kXnnpackExtraQuantizations);
    std::vector<xnn_quantization_params> theirs = ours;
    compare({xnn_datatype_qint8}, rows.output_size(),
            [&](Library library, const AnyTensor& output, xnn_operator_t* op) {
              return prepare_dynamic_quantization(library, rows, input, output,
                                                  (library == Library::kWeebill ? ours : theirs).data(), op);
            });
    for (size_t row = 0; row < rows.count; ++row) {
      ASSERT_NEAR(ours[row].scale / theirs[row].scale, 1, 1e-6);
      ASSERT_NEAR(ours[row].zero_point, theirs[row].zero_point, 1);
    }
  }
}

TEST_F(Differential, Reduce) {
  for (uint64_t seed = 0; seed < 500; ++seed) {
    Random random(seed);
    const auto operation = random.pick({xnn_reduce_sum, xnn_reduce_mean});
    const xnn_datatype datatype = any_datatype(random);
    Dims dims = random_dims(random);
    for (size_t& size : dims) size = std::min<size_t>(size, 70);
    std::vector<int64_t> axes = random_axes(random, dims.size());
    if (random.one_in(20)) axes.push_back(random.pick<int64_t>({axes[0], 6, -7}));
    SCOPED_TRACE(testing::Message() << "seed " << seed << ", operator " << operation << " on "
                                    << testing::PrintToString(dims) << " over " << testing::PrintToString(axes));
    const AnyTensor input =
        readable_by_xnnpack(Encoding::random(random, datatype), element_count(dims)).randomize(random, -1, 1);
    const Encoding to = Encoding::random(random, datatype);
    const AnyTensor workspace = readable_by_xnnpack({xnn_datatype_int32}, input.size() + 16);
    compare(to, input.size(), [&](Library library, const AnyTensor& output, xnn_operator_t* op) {
      size_t bytes = 0;
      size_t alignment = 0;
      WEEBILL_TRY(XNN(library, xnn_create_reduce_nd)(operation, datatype, &input.encoding().quantization,
                                                     &to.quantization, 0, op));
      WEEBILL_TRY(XNN(library, xnn_reshape_reduce_nd)(*op, axes.size(), axes.data(), dims.size(), dims.data(), &bytes,
                                                      &alignment, nullptr));
      // In FP32, XNNPACK crashes if it is given the workspace that it asked for.
      return XNN(library, xnn_setup_reduce_nd)(*op, datatype == xnn_datatype_fp32 ? nullptr : workspace.data(),
                                               input.data(), output.data());
    });
  }
}

TEST_F(Differential, Softmax) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    SCOPED_TRACE(seed);
    const Encoding from =
        Encoding::random(random, random.pick({xnn_datatype_fp32, xnn_datatype_fp16, xnn_datatype_quint8}));
    const Encoding shares = {from.datatype,
                             {random.one_in(20) ? 1 : 0, random.one_in(20) ? random.pick({0.0F, 1.0F}) : 0x1p-8F}};
    const Rows rows = any_rows(random);
    const AnyTensor input = readable_by_xnnpack(from, rows.input_size()).randomize(random);
    compare(from.is_quantized() ? shares : from, rows.output_size(),
            [&](Library library, const AnyTensor& output, xnn_operator_t* op) {
              return prepare_softmax(library, rows, input, output, op);
            });
  }
}

}  // namespace
}  // namespace weebill::test
