// The elementwise, reduce and softmax kernels, on data that stays in the first-level cache.
#include <string>

#include "bench/microkernels/kernels.h"
#include "dispatch/families.h"
#include "microkernels/elementwise/binary.h"
#include "microkernels/elementwise/convert.h"
#include "microkernels/elementwise/lookup.h"
#include "microkernels/elementwise/unary.h"
#include "microkernels/reduction/extremes.h"
#include "microkernels/reduction/normalize.h"
#include "microkernels/reduction/reduce.h"
#include "microkernels/reduction/softmax.h"

namespace weebill::bench {
namespace {

constexpr size_t kRows = 8;
constexpr size_t kColumns = 256;
constexpr size_t kCount = kRows * kColumns;

/// Tensors of kCount elements of any type, at most four bytes each.
struct Buffers {
  const void* a;
  const void* b;
  void* output;
};

/// Times call(pick(table), buffers) on each table that has the kernel.
template <class Table, class Pick, class Call>
void time_where_listed(const Family<Table>& family, const std::string& name, Element element, Pick pick, Call call) {
  for (const auto& variant : family.variants) {
    const auto kernel = pick(*variant.table);
    if (kernel == nullptr || !can_use(variant.isa)) continue;
    time_workload(family.name + ("/" + name + "/") + isa_name(variant.isa), [=](Workload& w) {
      const Buffers buffers = {w.input(element, kCount, 1, 9), w.input(element, kCount, 1, 9),
                               w.scratch(kCount * sizeof(float))};
      w.run = [=] { call(kernel, buffers); };
    });
  }
}

void add_binary(const std::string& type, Element element, BinaryKernels::ByOperator BinaryKernels::* kernels) {
  static constexpr const char* kNames[kBinaryOperators] = {"add",
                                                           "subtract",
                                                           "multiply",
                                                           "divide",
                                                           "maximum",
                                                           "minimum",
                                                           "copysign",
                                                           "squared_difference",
                                                           "prelu",
                                                           "modulus",
                                                           "atan2",
                                                           "pow",
                                                           "and",
                                                           "or",
                                                           "xor",
                                                           "shift_left",
                                                           "shift_right_logical",
                                                           "shift_right_arithmetic"};
  for (size_t i = 0; i < kBinaryOperators; ++i) {
    time_where_listed(
        families::kBinary, type + "/" + kNames[i], element,
        [=](const BinaryKernels& table) { return (table.*kernels)[i]; },
        [](BinaryKernel kernel, Buffers x) {
          kernel({1, kCount, {x.a, 0, false}, {x.b, 0, false}, x.output, {0.6F, 0.4F, 1, 2, 3}});
        });
  }
}

void add_unary(const std::string& type, Element element, UnaryKernels::ByOperator UnaryKernels::* kernels) {
  static constexpr const char* kNames[kUnaryOperators] = {
      "copy",      "clamp",      "abs", "round",         "ceil",    "elu",      "exp",  "floor", "gelu",
      "hardswish", "leaky_relu", "log", "negate",        "sigmoid", "square",   "sqrt", "rsqrt", "tanh",
      "cbrt",      "cos",        "sin", "leading_zeros", "not",     "popcount", "sign", "silu",  "tanh_gelu"};
  for (size_t i = 0; i < kUnaryOperators; ++i) {
    time_where_listed(
        families::kUnary, type + "/" + kNames[i], element,
        [=](const UnaryKernels& table) { return (table.*kernels)[i]; },
        [](UnaryKernel kernel, Buffers x) { kernel(kCount, x.a, x.output, {.clamp = {1, 6}}); });
  }
}

void add_conversion(const std::string& type, Element element, Conversion ConvertKernels::* conversion) {
  for (const bool widens : {true, false}) {
    time_where_listed(
        families::kConvert, type + (widens ? "/widen" : "/narrow"), widens ? element : Element::kFloat,
        [=](const ConvertKernels& table) { return widens ? (table.*conversion).widen : (table.*conversion).narrow; },
        [](ConvertKernel kernel, Buffers x) { kernel(kCount, x.a, x.output, {3, 0.1F}); });
  }
}

void add_sums(const std::string& type, Element element, Sums ReduceKernels::* sums) {
  for (const bool of_rows : {true, false}) {
    time_where_listed(
        families::kReduce, type + (of_rows ? "/rows" : "/columns"), element,
        [=](const ReduceKernels& table) { return of_rows ? (table.*sums).of_each_row : (table.*sums).of_each_column; },
        [](SumKernel kernel, Buffers x) { kernel(kRows, kColumns, x.a, kColumns, at<double>(x.output)); });
  }
}

void add_float_rows(const std::string& type, Element element) {
  const bool is_half = element == Element::kHalf;
  time_where_listed(
      families::kSoftmax, type, element, [=](const SoftmaxKernels& table) { return is_half ? table.f16 : table.f32; },
      [](SoftmaxKernel kernel, Buffers x) { kernel(kCount, x.a, x.output); });
  time_where_listed(
      families::kExtremes, type, element, [=](const ExtremesKernels& table) { return is_half ? table.f16 : table.f32; },
      [](ExtremesKernel kernel, Buffers x) { kernel(kCount, x.a); });
}

void add_lookup(const char* name, LookupKernel LookupKernels::* member) {
  time_where_listed(
      families::kLookup, name, Element::kUint8, [=](const LookupKernels& table) { return table.*member; },
      [](LookupKernel kernel, Buffers x) {
        kernel(kCount, at<uint8_t>(x.a), at<uint8_t>(x.output), at<uint8_t>(x.b));
      });
}

const Kernels kElementwise([] {
  add_binary("f32", Element::kFloat, &BinaryKernels::f32);
  add_binary("f16", Element::kHalf, &BinaryKernels::f16);
  add_binary("qs8", Element::kInt8, &BinaryKernels::qs8);
  add_binary("qu8", Element::kUint8, &BinaryKernels::qu8);
  add_binary("i32", Element::kInt32, &BinaryKernels::i32);
  add_unary("f32", Element::kFloat, &UnaryKernels::f32);
  add_unary("f16", Element::kHalf, &UnaryKernels::f16);
  add_unary("i32", Element::kInt32, &UnaryKernels::i32);
  add_conversion("f16", Element::kHalf, &ConvertKernels::f16);
  add_conversion("bf16", Element::kHalf, &ConvertKernels::bf16);
  add_conversion("qs8", Element::kInt8, &ConvertKernels::qs8);
  add_conversion("qu8", Element::kUint8, &ConvertKernels::qu8);
  add_conversion("i32", Element::kInt32, &ConvertKernels::i32);
  add_sums("f32", Element::kFloat, &ReduceKernels::f32);
  add_sums("f16", Element::kHalf, &ReduceKernels::f16);
  add_sums("qs8", Element::kInt8, &ReduceKernels::qs8);
  add_sums("qu8", Element::kUint8, &ReduceKernels::qu8);
  add_float_rows("f32", Element::kFloat);
  add_float_rows("f16", Element::kHalf);
  add_lookup("any", &LookupKernels::any);
  add_lookup("signed_clamp", &LookupKernels::signed_clamp);
  add_lookup("unsigned_clamp", &LookupKernels::unsigned_clamp);
  time_where_listed(
      families::kNormalize, "f32", Element::kFloat, [](const NormalizeKernels& table) { return table.f32; },
      [](auto kernel, Buffers x) {
        kernel(kCount, at<float>(x.a), at<float>(x.output), {1e-5F, true, at<float>(x.b), at<float>(x.b)});
      });
  time_kernel(families::kSoftmax, "qu8", [](const SoftmaxKernels& kernels, Workload& w) {
    const auto* input = w.input<uint8_t>(kCount);
    const auto* weights = w.input<uint32_t>(kByteValues, 1e6, 1e9);
    auto* output = w.output<uint8_t>(kCount);
    w.run = [=] { kernels.qu8(kCount, input, output, weights); };
  });
});

}  // namespace
}  // namespace weebill::bench
