#include "operators/elementwise/unary.h"

#include <algorithm>
#include <numeric>

#include "base/float_mode.h"
#include "dispatch/families.h"
#include "operators/validation.h"

namespace weebill {
namespace {

/// Tasks are cut at multiples of this many elements, so that they share no cache line.
constexpr size_t kGroup = kCacheLineBytes;

UnaryKernel find_kernel(xnn_unary_operator operation, xnn_datatype datatype) {
  return families::kUnary.best([=](const UnaryKernels& table) -> UnaryKernel {
    switch (datatype) {
      case xnn_datatype_fp32:
        return table.f32[operation];
      case xnn_datatype_fp16:
        return table.f16[operation];
      case xnn_datatype_int32:
        return table.i32[operation];
      default:
        return nullptr;
    }
  });
}

bool is_transcendental(xnn_unary_operator operation) {
  constexpr xnn_unary_operator kList[] = {xnn_unary_elu,       xnn_unary_exp,     xnn_unary_gelu,
                                          xnn_unary_log,       xnn_unary_sigmoid, xnn_unary_tanh,
                                          xnn_unary_cube_root, xnn_unary_cosine,  xnn_unary_sine};
  return operation >= kUnarySilu || std::ranges::count(kList, operation) != 0;
}

/// Whether the table clamps values of type Byte, as ReLU does between tensors that are quantized alike.
template <class Byte>
bool is_clamp(const uint8_t* table) {
  const auto entry = [=](int value) { return int{static_cast<Byte>(table[static_cast<uint8_t>(value)])}; };
  constexpr int kLowest = std::is_signed_v<Byte> ? INT8_MIN : 0;
  constexpr int kHighest = kLowest + UINT8_MAX;
  for (int value = kLowest; value <= kHighest; ++value) {
    if (entry(value) != std::min(std::max(value, entry(kLowest)), entry(kHighest))) return false;
  }
  return true;
}

}  // namespace

Status Unary::create(xnn_unary_operator operation, xnn_datatype input_datatype, xnn_datatype output_datatype,
                     const xnn_unary_params* params, const xnn_quantization_params* input_quantization,
                     const xnn_quantization_params* output_quantization) {
  const bool divides = operation == kUnaryQuantizeByDivision && !has_api_limits();
  if (divides) operation = xnn_unary_convert;
  if (static_cast<size_t>(operation) >= (has_api_limits() ? size_t{kUnarySilu} : kUnaryOperators)) {
    return fail(xnn_status_unsupported_parameter, "op_type is %d, which is no unary operator", operation);
  }
  const bool converts = input_datatype != output_datatype;
  if (converts && operation != xnn_unary_convert) {
    return fail(xnn_status_unsupported_parameter,
                "input_datatype is %d and output_datatype is %d, and only convert may change the type", input_datatype,
                output_datatype);
  }
  WEEBILL_TRY(input_type_.describe("input", input_datatype, input_quantization));
  WEEBILL_TRY(output_type_.describe("output", output_datatype, output_quantization));
  if (divides) output_type_.narrow_by_division();
  if (find_kernel(operation, input_datatype == xnn_datatype_int32 ? input_datatype : xnn_datatype_fp32) == nullptr) {
    return fail(xnn_status_unsupported_parameter, "op_type is %d, which datatype %d doesn't have", operation,
                input_datatype);
  }
  WEEBILL_TRY(take_params(operation, params));
  set_element_bytes(input_type_.bytes(), output_type_.bytes());
  cycles_per_group_ = is_transcendental(operation) ? kGroup / 2 : kGroup / 6;

  if (input_type_.is_quantized() && output_type_.is_quantized()) {
    build_table(operation);
  } else if (converts) {
    route_ = output_datatype == xnn_datatype_fp32  ? Route::kWiden
             : input_datatype == xnn_datatype_fp32 ? Route::kNarrow
                                                   : Route::kThroughFloat;
  } else if (kernel_ = find_kernel(operation, input_datatype); kernel_ == nullptr) {
    route_ = Route::kThroughFloat;
    kernel_ = find_kernel(operation, xnn_datatype_fp32);
  }
  return kSuccess;
}

Status Unary::take_params(xnn_unary_operator operation, const xnn_unary_params* params) {
  if (operation != xnn_unary_clamp && operation != xnn_unary_elu && operation != xnn_unary_leaky_relu) return kSuccess;
  WEEBILL_TRY(require_pointer("params", params));
  params_ = *params;
  return operation == xnn_unary_clamp ? require_output_range(params_.clamp.min, params_.clamp.max) : kSuccess;
}

void Unary::build_table(xnn_unary_operator operation) {
  // The scalar kernel makes the table the same on every CPU.
  kernel_ = families::kUnary.variants.back().table->f32[operation];
  std::iota(std::begin(table_), std::end(table_), 0);
  const KernelFloatMode mode;
  compute_through_float(kByteValues, table_, table_);

  const LookupKernels& kernels = families::kLookup.best();
  lookup_ = is_clamp<uint8_t>(table_)  ? kernels.unsigned_clamp
            : is_clamp<int8_t>(table_) ? kernels.signed_clamp
                                       : kernels.any;
  route_ = Route::kTable;
  cycles_per_group_ = kGroup / 16;
}

void Unary::run(const Threads& threads) const {
  const size_t lines = is_dense() ? 1 : rows();
  const size_t width = is_dense() ? rows() * channels() : channels();
  const size_t groups_per_line = divide_up(width, kGroup);
  threads.for_ranges(lines * groups_per_line, cycles_per_group_, [&](Range groups) {
    size_t first = groups.begin % groups_per_line;
    for (size_t line = groups.begin / groups_per_line; line * groups_per_line < groups.end; ++line, first = 0) {
      const size_t end = lesser((groups.end - line * groups_per_line) * kGroup, width);
      compute(end - first * kGroup, input_at(line, first * kGroup), output_at(line, first * kGroup));
    }
  });
}

void Unary::compute(size_t count, const void* input, void* output) const {
  switch (route_) {
    case Route::kKernel:
      kernel_(count, input, output, params_);
      break;
    case Route::kWiden:
      input_type_.widen(count, input, at<float>(output));
      break;
    case Route::kNarrow:
      output_type_.narrow(count, at<float>(input), output);
      break;
    case Route::kThroughFloat:
      compute_through_float(count, input, output);
      break;
    case Route::kTable:
      lookup_(count, at<uint8_t>(input), at<uint8_t>(output), table_);
      break;
  }
}

void Unary::compute_through_float(size_t count, const void* input, void* output) const {
  alignas(kCacheLineBytes) float values[kStagedElements];
  for (size_t begin = 0; begin < count; begin += kStagedElements) {
    const size_t part = lesser(count - begin, kStagedElements);
    input_type_.widen(part, at(input, begin * input_type_.bytes()), values);
    if (kernel_ != nullptr) kernel_(part, values, values, params_);
    output_type_.narrow(part, values, at(output, begin * output_type_.bytes()));
  }
}

}  // namespace weebill
