#include "operators/gemm/gemm_arguments.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "base/hash.h"
#include "operators/validation.h"

namespace weebill {
namespace {

float scale_at(const GemmArguments& arguments, size_t index) {
  return arguments.type->scales == WeightScales::kPerBlock ? to_float(at<BFloat16>(arguments.kernel_scale)[index])
                                                           : at<float>(arguments.kernel_scale)[index];
}

Status validate_nibbles(const GemmArguments& arguments, size_t depth) {
  const int32_t zero_point = arguments.kernel_zero_point;
  if (arguments.type->scales == WeightScales::kPerBlock) {
    if (arguments.block_size == 0 || arguments.block_size % XNN_MIN_BLOCKSIZE != 0 ||
        depth % arguments.block_size != 0) {
      return invalid("block_size is %zu, and must be a multiple of %d that divides the %zu input channels",
                     arguments.block_size, XNN_MIN_BLOCKSIZE, depth);
    }
    if (zero_point != 8) return invalid("kernel_zero_point is %d, and must be 8", zero_point);
  } else if (arguments.type->is_dynamic() && zero_point != 0 && zero_point != 8) {
    return invalid("kernel_zero_point is %d, and must be 0 or 8", zero_point);
  }
  return kSuccess;
}

}  // namespace

Status GemmArguments::validate(size_t columns, size_t depth) const {
  WEEBILL_TRY(require_addressable("the kernel", {columns, depth, sizeof(float)}));
  WEEBILL_TRY(require_pointer("kernel", kernel));
  WEEBILL_TRY(require_output_range(output_min, output_max));
  WEEBILL_TRY(require_scale("input_scale", input.scale));
  WEEBILL_TRY(require_scale("output_scale", output.scale));
  if (type->weights == Encoding::kNibble) WEEBILL_TRY(validate_nibbles(*this, depth));
  if (type->scales == WeightScales::kNone) return kSuccess;
  WEEBILL_TRY(require_pointer("kernel_scale", kernel_scale));
  if (type->scales == WeightScales::kPerTensor) return require_scale("kernel_scale", scale_at(*this, 0));
  const bool may_be_zero = allows_zero_scales && type->scales == WeightScales::kPerChannel && is_integer(type->input);
  for (size_t index = 0, count = scale_count(columns, depth); index < count; ++index) {
    if (const float scale = scale_at(*this, index);
        scale < 0 || (scale == 0 && !may_be_zero) || !std::isfinite(scale)) {
      return invalid("kernel_scale[%zu] is %g, and must be positive and finite", index, scale);
    }
  }
  return kSuccess;
}

Encoding GemmArguments::encoding() const {
  if (type->narrows) return Encoding::kFloat;
  if (type->input == Encoding::kHalf && (flags & XNN_FLAG_FP32_STATIC_WEIGHTS) != 0) return Encoding::kFloat;
  if (type->weights == Encoding::kNibble && type->is_dynamic() && kernel_zero_point == 0)
    return Encoding::kSignedNibble;
  return type->weights;
}

size_t GemmArguments::scale_count(size_t columns, size_t depth) const {
  if (type->scales == WeightScales::kPerBlock) return columns * (depth / block_size);
  if (type->scales == WeightScales::kPerChannel) return columns;
  return type->scales == WeightScales::kPerTensor ? 1 : 0;
}

WeightMatrix GemmArguments::weights(size_t column_stride, size_t depth_stride) const {
  return {kernel, encoding(), 0, column_stride, depth_stride};
}

int32_t GemmArguments::weight_zero_point() const {
  if (encoding() == Encoding::kSignedNibble) return 8;
  return kernel_zero_point - (encoding() == Encoding::kUint8 ? 128 : 0);
}

float GemmArguments::float_bias(size_t column) const {
  if (bias == nullptr) return 0;
  if (encoding() == Encoding::kHalf) return to_float(at<Half>(bias)[column]);
  const float value = at<float>(bias)[column];
  return type->weights == Encoding::kHalf && !type->narrows ? to_float(to_half(value)) : value;
}

int32_t GemmArguments::integer_bias(size_t column) const {
  return bias == nullptr || !is_integer(type->output) ? 0 : at<int32_t>(bias)[column];
}

float GemmArguments::column_scale(size_t column) const {
  if (type->scales == WeightScales::kNone || type->scales == WeightScales::kPerBlock) return 1;
  const float scale = scale_at(*this, type->scales == WeightScales::kPerTensor ? 0 : column);
  if (!is_integer(type->output)) return scale;
  // Two FP32 steps, as other libraries round it, unless the first leaves FP32's range.
  const float product = input.scale * scale;
  const double ratio = std::isnormal(product) ? product / output.scale : double{input.scale} * scale / output.scale;
  // Any greater scale saturates every sum but 0 just the same.
  return static_cast<float>(std::min(ratio, 0x1p16));
}

bool GemmArguments::scaled_sums_fit(size_t columns, size_t depth) const {
  if (!is_integer(type->output)) return true;
  for (size_t column = 0; column < columns; ++column) {
    const double largest_sum = std::abs(double{1} * integer_bias(column)) + 255.0 * 255.0 * static_cast<double>(depth);
    if (std::min(largest_sum, 0x1p31) * column_scale(column) > 0x1p30) return false;
  }
  return true;
}

OutputStage GemmArguments::output_stage() const {
  if (!is_integer(type->output)) return {output_min, output_max, 0, 0, 0, 0};
  const int32_t flip = type->output == Encoding::kInt8 ? 0x80 : 0;
  const auto repeated = [](int32_t byte) { return static_cast<uint32_t>(byte) * 0x01010101; };
  const auto zero_point = static_cast<float>(output.zero_point);
  return {output_min - zero_point,
          output_max - zero_point,
          static_cast<uint32_t>(output.zero_point + flip) * 0x00010001,
          repeated(static_cast<int32_t>(output_min) + flip),
          repeated(static_cast<int32_t>(output_max) + flip),
          repeated(flip)};
}

uint32_t GemmArguments::fingerprint(size_t columns, size_t depth) const {
  uint32_t hash =
      hash_values(0, {columns, depth, static_cast<uint64_t>(type->input), static_cast<uint64_t>(type->weights),
                      static_cast<uint64_t>(type->output), static_cast<uint64_t>(encoding()), bits_as<uint64_t>(input),
                      bits_as<uint32_t>(output.scale), static_cast<uint32_t>(kernel_zero_point), block_size});
  for (size_t index = 0, count = scale_count(columns, depth); index < count; ++index) {
    hash = hash_values(hash, {bits_as<uint32_t>(scale_at(*this, index))});
  }
  return hash;
}

}  // namespace weebill
