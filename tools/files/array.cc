#include "tools/files/array.h"

#include <fp16.h>
#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <stdexcept>

namespace weebill::tools {

namespace {

/// Calls visit(T()) with the type that stores an element. FP16 is its bits, in the only uint16_t.
template <class Visit>
void with_stored_type(weebill_type type, Visit visit) {
  if (type == weebill_type_float32) return visit(float{});
  if (type == weebill_type_float16) return visit(uint16_t{});
  if (type == weebill_type_int8) return visit(int8_t{});
  if (type == weebill_type_int16) return visit(int16_t{});
  if (type == weebill_type_int32) return visit(int32_t{});
  return type == weebill_type_int64 ? visit(int64_t{}) : visit(uint8_t{});
}

template <class T>
T to_stored(float number, xnn_quantization_params quantization) {
  if constexpr (std::is_same_v<T, float>) {
    return number;
  } else if constexpr (std::is_same_v<T, uint16_t>) {
    return fp16_ieee_from_fp32_value(number);
  } else {
    const double steps =
        std::nearbyint(quantization.scale == 0 ? number : number / quantization.scale) + quantization.zero_point;
    return static_cast<T>(
        std::fmin(std::fmax(steps, std::numeric_limits<T>::min()), std::fmin(std::numeric_limits<T>::max(), 0x1p62)));
  }
}

}  // namespace

size_t count_elements(std::span<const int64_t> shape) {
  constexpr int64_t kMost = int64_t{1} << 48;
  int64_t count = 1;
  for (const int64_t size : shape) {
    if (size < 0 || __builtin_mul_overflow(count, std::max<int64_t>(size, 1), &count) || count > kMost)
      throw std::runtime_error("a shape is too large");
  }
  return std::ranges::count(shape, 0) != 0 ? 0 : count;
}

Array::Array(weebill_type of_type, std::vector<int64_t> of_shape)
    : type(of_type), shape(std::move(of_shape)), bytes(count_elements(shape) * kTypes[type].bytes) {}

Array::Array(const weebill_tensor& tensor, const void* data)
    : Array(tensor.type, {tensor.shape, tensor.shape + tensor.rank}) {
  quantization = tensor.quantization;
  std::copy_n(static_cast<const char*>(data), bytes.size(), bytes.data());
}

Array::Array(const weebill_tensor& like, std::vector<int64_t> of_shape, std::span<const float> numbers)
    : Array(like.type, std::move(of_shape)) {
  quantization = like.quantization;
  with_stored_type(type, [&]<class T>(T) {
    std::ranges::transform(numbers, reinterpret_cast<T*>(bytes.data()),
                           [&](float number) { return to_stored<T>(number, quantization); });
  });
}

std::vector<double> Array::numbers() const {
  std::vector<double> result(size());
  with_stored_type(type, [&]<class T>(T) {
    std::ranges::transform(
        std::span(reinterpret_cast<const T*>(bytes.data()), size()), result.begin(), [&](T stored) -> double {
          if constexpr (std::is_same_v<T, uint16_t>) return fp16_ieee_to_fp32_value(stored);
          const auto number = static_cast<double>(stored);
          return quantization.scale == 0 ? number : (number - quantization.zero_point) * quantization.scale;
        });
  });
  return result;
}

}  // namespace weebill::tools
