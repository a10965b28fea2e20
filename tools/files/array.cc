#include "tools/files/array.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace weebill::tools {

namespace {

template <class T>
T to_stored(float number, xnn_quantization_params quantization) {
  if constexpr (std::is_integral_v<T>) {
    const double steps =
        std::nearbyint(quantization.scale == 0 ? number : number / quantization.scale) + quantization.zero_point;
    return convert_number<T>(std::clamp(steps, static_cast<double>(std::numeric_limits<T>::min()),
                                        static_cast<double>(std::numeric_limits<T>::max())));
  } else {
    return convert_number<T>(number);
  }
}

template <class Number>
std::vector<Number> first_numbers(const Array& array, size_t count) {
  const auto [zero_point, scale] = array.quantization;
  std::vector<Number> numbers(std::min(count, array.size()));
  with_stored_type(array.element().element, [&, zero = zero_point, step = scale]<class T>(T) {
    using Integer = std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>;
    const bool is_float = array.element().kind == NumberKind::kFloat;
    std::ranges::transform(std::span(reinterpret_cast<const T*>(array.bytes.data()), numbers.size()), numbers.begin(),
                           [&](T stored) -> Number {
                             const auto real = convert_number<double>(stored);
                             if (step != 0) return (real - zero) * step;
                             return is_float ? Number(real) : Number(convert_number<Integer>(stored));
                           });
  });
  return numbers;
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
    : type(of_type), shape(std::move(of_shape)), bytes(count_elements(shape) * element_bytes()) {
  if (element_bytes() == 0) throw std::runtime_error(std::string("an array can't hold ") + element().numpy_name);
}

Array::Array(const weebill_tensor& tensor, const void* data)
    : Array(tensor.type, {tensor.shape, tensor.shape + tensor.rank}) {
  quantization = tensor.quantization;
  std::copy_n(static_cast<const char*>(data), bytes.size(), bytes.data());
}

Array::Array(const weebill_tensor& like, std::vector<int64_t> of_shape, std::span<const float> numbers)
    : Array(like.type, std::move(of_shape)) {
  quantization = like.quantization;
  with_stored_type(element().element, [&]<class T>(T) {
    std::ranges::transform(numbers, reinterpret_cast<T*>(bytes.data()),
                           [&](float number) { return to_stored<T>(number, quantization); });
  });
}

std::vector<double> Array::numbers() const { return first_numbers<double>(*this, size()); }

std::vector<std::variant<double, int64_t, uint64_t>> Array::exact_numbers(size_t count) const {
  return first_numbers<std::variant<double, int64_t, uint64_t>>(*this, count);
}

}  // namespace weebill::tools
