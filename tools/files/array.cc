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
  if (array.element().bits == 4) return first_numbers<Number>(array.unpacked(), count);
  const auto [zero_point, scale] = array.quantization;
  std::vector<Number> numbers(std::min(count, array.size() * array.element().parts()));
  with_stored_type(array.element().element, [&, zero = zero_point, step = scale]<class T>(T) {
    using Integer = std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>;
    const bool is_float = array.element().kind == NumberKind::kFloat || array.element().kind == NumberKind::kComplex;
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
    : type(of_type), shape(std::move(of_shape)), bytes(element().bytes_for(size())) {}

Array::Array(const weebill_tensor& tensor, const void* data)
    : Array(tensor.type, {tensor.shape, tensor.shape + tensor.rank}) {
  quantization = tensor.quantization;
  std::copy_n(static_cast<const char*>(data), bytes.size(), bytes.data());
}

Array::Array(const weebill_tensor& like, std::vector<int64_t> of_shape, std::span<const float> numbers)
    : Array(facts(in_whole_bytes(facts_of_number(like.type).element)).public_type(), std::move(of_shape)) {
  quantization = like.quantization;
  with_stored_type(element().element, [&]<class T>(T) {
    for (size_t index = 0; index < numbers.size(); ++index)
      reinterpret_cast<T*>(bytes.data())[index * element().parts()] = to_stored<T>(numbers[index], quantization);
  });
  if (type != like.type) *this = packed(like.type);
}

size_t Array::size() const { return count_elements(shape); }

Array Array::unpacked() const {
  if (element().bits != 4) return *this;
  Array result(facts(in_whole_bytes(element().element)).public_type(), shape);
  unpack_nibbles(element().element, size(), bytes.data(), result.bytes.data());
  return result;
}

Array Array::packed(weebill_type as_type) const {
  if (facts_of_number(as_type).bits != 4) return *this;
  Array result(as_type, shape);
  pack_nibbles(size(), bytes.data(), result.bytes.data());
  return result;
}

std::vector<double> Array::numbers() const { return first_numbers<double>(*this, SIZE_MAX); }

std::vector<std::variant<double, int64_t, uint64_t>> Array::exact_numbers(size_t count) const {
  return first_numbers<std::variant<double, int64_t, uint64_t>>(*this, count);
}

}  // namespace weebill::tools
