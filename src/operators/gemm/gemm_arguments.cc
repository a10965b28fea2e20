#include "operators/gemm/gemm_arguments.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "base/hash.h"
#include "operators/validation.h"

namespace weebill {
namespace {

Status require_zero_point(const char* name, int32_t zero_point, Element element) {
  const int32_t lowest = element == Element::kInt8 ? INT8_MIN : 0;
  if (zero_point >= lowest && zero_point <= lowest + UINT8_MAX) return kSuccess;
  return invalid("%s is %d, outside %d to %d", name, zero_point, lowest, lowest + UINT8_MAX);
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

uint32_t hash_bytes(uint32_t hash, const void* data, size_t count) {
  size_t index = 0;
  for (; index + 4 * sizeof(uint64_t) <= count; index += 4 * sizeof(uint64_t)) {
    const auto word = [&](size_t place) {
      return load_unaligned<uint64_t>(at(data, index + place * sizeof(uint64_t)));
    };
    hash = hash_values(hash, {word(0), word(1), word(2), word(3)});
  }
  for (; index < count; ++index) hash = hash_values(hash, {at<uint8_t>(data)[index]});
  return hash;
}

}  // namespace

Status GemmArguments::validate(size_t columns, size_t depth) const {
  WEEBILL_TRY(require_addressable("the kernel", {columns, depth, sizeof(float)}));
  WEEBILL_TRY(require_pointer("kernel", kernel));
  WEEBILL_TRY(require_output_range(output_min, output_max));
  WEEBILL_TRY(require_scale("input_scale", input.scale));
  WEEBILL_TRY(require_scale("output_scale", output.scale));
  if (type->scales == WeightScales::kPerBlock && type->input == Element::kFloat) {
    const size_t unit = type->rounds_blocks ? kRoundedBlockUnit : 2;
    if (block_size != 0 && block_size % unit == 0 && depth % block_size == 0) return kSuccess;
    return invalid("its blocks of %zu must be a multiple of %zu that divides its depth, %zu", block_size, unit, depth);
  }
  if (type->weights == Element::kInt4) WEEBILL_TRY(validate_nibbles(*this, depth));
  if (type->is_exact()) {
    WEEBILL_TRY(require_zero_point("input_zero_point", input.zero_point, type->input));
    WEEBILL_TRY(require_zero_point("kernel_zero_point", kernel_zero_point, type->weights));
  }
  if (type->scales == WeightScales::kNone) return kSuccess;
  WEEBILL_TRY(require_pointer("kernel_scale", kernel_scale));
  if (type->scales == WeightScales::kPerTensor) return require_scale("kernel_scale", scale_at(0));
  const bool may_be_zero = allows_zero_scales && type->scales == WeightScales::kPerChannel && type->has_integer_input();
  const bool has_any_sign = type->scales == WeightScales::kPerBlock && block_scale_element != Element::kBFloat16;
  for (size_t index = 0, count = scale_count(columns, depth); index < count; ++index) {
    if (const float scale = scale_at(index);
        !std::isfinite(scale) || !(has_any_sign || scale > 0 || (scale == 0 && may_be_zero))) {
      return invalid("kernel_scale[%zu] is %g, and must be %sfinite", index, scale,
                     has_any_sign ? "" : "positive and ");
    }
  }
  return kSuccess;
}

Element GemmArguments::kernel_element() const {
  const bool is_wide = type->input == Element::kHalf && (flags & XNN_FLAG_FP32_STATIC_WEIGHTS) != 0;
  return type->narrows || is_wide ? Element::kFloat : type->weights;
}

uint8_t GemmArguments::kernel_flip() const {
  const bool has_signed_nibbles = type->weights == Element::kInt4 && type->is_dynamic() && kernel_zero_point == 0;
  return has_signed_nibbles ? 8 : type->weights == Element::kUint8 ? 0x80 : 0;
}

float GemmArguments::scale_at(size_t index) const {
  if (type->scales != WeightScales::kPerBlock || block_scale_element == Element::kFloat)
    return at<float>(kernel_scale)[index];
  return block_scale_element == Element::kHalf ? to_float(at<Half>(kernel_scale)[index])
                                               : to_float(at<BFloat16>(kernel_scale)[index]);
}

size_t GemmArguments::scale_count(size_t columns, size_t depth) const {
  if (type->scales == WeightScales::kPerBlock) return columns * (depth / block_size);
  if (type->scales == WeightScales::kPerChannel) return columns;
  return type->scales == WeightScales::kPerTensor ? 1 : 0;
}

WeightMatrix GemmArguments::weights(size_t column_stride, size_t depth_stride) const {
  return {kernel, kernel_element(), kernel_flip(), 0, column_stride, depth_stride};
}

int32_t GemmArguments::weight_zero_point() const {
  return type->weights == Element::kUint8 ? kernel_zero_point - 128 : kernel_zero_point + kernel_flip();
}

int32_t GemmArguments::weight_zero_point(size_t scale) const {
  if (kernel_zero_points == nullptr) return weight_zero_point();
  return static_cast<int8_t>(at<uint8_t>(kernel_zero_points)[scale] ^ kernel_flip());
}

float GemmArguments::float_bias(size_t column) const {
  if (bias == nullptr) return 0;
  if (has_wide_bias) return at<float>(bias)[column];
  if (kernel_element() == Element::kHalf) return to_float(at<Half>(bias)[column]);
  const float value = at<float>(bias)[column];
  return type->weights == Element::kHalf && !type->narrows ? to_float(to_half(value)) : value;
}

int32_t GemmArguments::integer_bias(size_t column) const {
  return bias == nullptr || type->is_dynamic() ? 0 : at<int32_t>(bias)[column];
}

float GemmArguments::column_scale(size_t column) const {
  if (type->scales == WeightScales::kNone || type->scales == WeightScales::kPerBlock) return 1;
  const float scale = scale_at(type->scales == WeightScales::kPerTensor ? 0 : column);
  if (!type->requantizes()) return scale;
  // Two FP32 steps, as other libraries round it, unless the first leaves FP32's range.
  const float product = input.scale * scale;
  const double ratio = std::isnormal(product) ? product / output.scale : double{input.scale} * scale / output.scale;
  // Any greater scale saturates every sum but 0 just the same.
  return static_cast<float>(std::min(ratio, 0x1p16));
}

bool GemmArguments::scaled_sums_fit(size_t columns, size_t depth) const {
  if (!type->requantizes()) return true;
  for (size_t column = 0; column < columns; ++column) {
    const double largest_sum = std::abs(double{1} * integer_bias(column)) + 255.0 * 255.0 * static_cast<double>(depth);
    if (std::min(largest_sum, 0x1p31) * column_scale(column) > 0x1p30) return false;
  }
  return true;
}

OutputStage GemmArguments::output_stage() const {
  if (!type->requantizes()) return {output_min, output_max, 0, 0, 0, 0};
  const int32_t flip = type->output == Element::kInt8 ? 0x80 : 0;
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
  uint32_t hash = hash_values(
      0, {columns, depth, static_cast<uint64_t>(type->input), static_cast<uint64_t>(type->weights),
          static_cast<uint64_t>(type->output), static_cast<uint64_t>(kernel_element()), bits_as<uint64_t>(input),
          bits_as<uint32_t>(output.scale), static_cast<uint32_t>(kernel_zero_point), block_size,
          static_cast<uint64_t>(block_scale_element), uint64_t{type->rounds_blocks}, uint64_t{has_wide_bias}});
  const size_t count = scale_count(columns, depth);
  hash =
      hash_bytes(hash, kernel_scale,
                 count * (type->scales == WeightScales::kPerBlock ? bits_of(block_scale_element) / 8 : sizeof(float)));
  if (kernel_zero_points != nullptr) hash = hash_bytes(hash, kernel_zero_points, count);
  return hash;
}

}  // namespace weebill
