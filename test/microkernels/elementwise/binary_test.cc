#include "microkernels/elementwise/binary.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "dispatch/families.h"
#include "test/support/elementwise.h"
#include "test/support/variants.h"

namespace weebill::test {
namespace {

using KernelsOfType = BinaryKernels::ByOperator BinaryKernels::*;

BinaryScaling scaling_for(xnn_binary_operator operation, xnn_quantization_params a, xnn_quantization_params b,
                          xnn_quantization_params output) {
  const auto zero = static_cast<float>(output.zero_point);
  if (operation == xnn_binary_multiply) return {a.scale * b.scale / output.scale, 0, zero, a.zero_point, b.zero_point};
  const float a_factor = a.scale / output.scale;
  const float b_factor = (operation == xnn_binary_add ? b.scale : -b.scale) / output.scale;
  return {a_factor, b_factor, zero - a_factor * a.zero_point - b_factor * b.zero_point, 0, 0};
}

BinaryOperand operand_for(const AnyTensor& tensor, const Dims& dims, size_t columns) {
  return {tensor.data(), dims[0] == 1 ? 0 : dims[1], dims[1] < columns};
}

void check_tile(Random& random, xnn_datatype datatype, KernelsOfType of_type, xnn_binary_operator operation,
                size_t columns) {
  const size_t rows = random.between(1, 3);
  Dims a_dims = {rows, columns};
  Dims b_dims = a_dims;
  if (random.one_in(2)) random.pick({&a_dims, &b_dims})->at(0) = 1;
  if (random.one_in(2)) random.pick({&a_dims, &b_dims})->at(1) = 1;
  const auto draw = [&](const Dims& dims) {
    const Encoding encoding = Encoding::random(random, datatype);
    return AnyTensor(encoding, element_count(dims), random.edge()).randomize(random).add_special_values(random);
  };
  const AnyTensor a = draw(a_dims);
  const AnyTensor b = draw(b_dims);
  const std::vector<double> exact = exact_binary(operation, a, a_dims, b, b_dims);
  const Encoding encoding = Encoding::random(random, datatype);
  const BinaryScaling scaling =
      scaling_for(operation, a.encoding().quantization, b.encoding().quantization, encoding.quantization);

  std::vector<double> first;
  for_each_variant(families::kBinary, [&](const BinaryKernels& kernels) {
    const BinaryKernel kernel = (kernels.*of_type)[operation];
    if (kernel == nullptr) return;
    const AnyTensor output(encoding, rows * columns, random.edge());
    kernel({rows, columns, operand_for(a, a_dims, columns), operand_for(b, b_dims, columns), output.data(), scaling});
    ASSERT_TRUE(output.holds(exact, stated_ulps(operation)))
        << "operator " << operation << ", " << columns << " columns";
    if (first.empty()) first = output.values();
    ASSERT_TRUE(!encoding.is_quantized() || output.values() == first) << "the sets differ";
  });
}

void check_type(xnn_datatype datatype, KernelsOfType of_type) {
  Random random(datatype);
  for (size_t index = 0; index < kBinaryOperators; ++index) {
    const auto operation = static_cast<xnn_binary_operator>(index);
    const bool exists =
        families::kBinary.best([&](const BinaryKernels& table) { return (table.*of_type)[index]; }) != nullptr;
    if (datatype == xnn_datatype_fp32 || datatype == xnn_datatype_int32) {
      EXPECT_EQ(exists, has_operation(datatype, operation));
    }
    for (size_t columns = 1; exists && columns <= 145; columns += columns < 81 ? 1 : 16) {
      check_tile(random, datatype, of_type, operation, columns);
    }
  }
}

TEST(BinaryKernels, F32) { check_type(xnn_datatype_fp32, &BinaryKernels::f32); }
TEST(BinaryKernels, F16) { check_type(xnn_datatype_fp16, &BinaryKernels::f16); }
TEST(BinaryKernels, Qs8) { check_type(xnn_datatype_qint8, &BinaryKernels::qs8); }
TEST(BinaryKernels, Qu8) { check_type(xnn_datatype_quint8, &BinaryKernels::qu8); }
TEST(BinaryKernels, Int32) { check_type(xnn_datatype_int32, &BinaryKernels::i32); }

}  // namespace
}  // namespace weebill::test
