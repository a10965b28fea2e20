// Elements of any type, as plain numbers.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "base/half.h"
#include "graph/value.h"

namespace weebill::graph {

/// Calls visit(T()) with the type in which an element of 8 bits or more is stored.
template <class Visit>
auto with_stored_type(Element element, Visit visit) {
  switch (element) {
    case Element::kFloat:
      return visit(float{});
    case Element::kHalf:
      return visit(Half{});
    case Element::kInt8:
      return visit(int8_t{});
    case Element::kInt16:
      return visit(int16_t{});
    case Element::kInt32:
      return visit(int32_t{});
    case Element::kInt64:
      return visit(int64_t{});
    default:
      return visit(uint8_t{});
  }
}

/// Calls visit(T()) with a type that holds any element of `type` exactly: double or int64_t.
template <class Visit>
auto with_wide_type(const Type& type, Visit visit) {
  return type.is_float() ? visit(double{}) : visit(int64_t{});
}

/// As C converts it, except that a real number saturates an integer, and NaN gives 0.
template <class To, class From>
To convert_number(From from) {
  if constexpr (std::is_same_v<From, Half>) {
    return convert_number<To>(to_float(from));
  } else if constexpr (std::is_same_v<To, Half>) {
    return to_half(static_cast<float>(from));
  } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    if (from >= 0x1p63 || from <= -0x1p63)
      return from > 0 ? std::numeric_limits<To>::max() : std::numeric_limits<To>::min();
    return std::isnan(from) ? 0 : static_cast<To>(static_cast<int64_t>(from));
  } else {
    return static_cast<To>(from);
  }
}

/// Reads `count` elements, `stride` apart, from element `first` of `data`. Quantized ones come as they are stored.
template <class Wide>
void load_numbers(Element element, const void* data, size_t first, size_t stride, size_t count,
                  Wide* __restrict numbers) {
  with_stored_type(element, [&]<class T>(T) {
    const T* source = at<T>(data) + first;
    if (stride == 0) {
      for (size_t index = 0; index < count; ++index) numbers[index] = convert_number<Wide>(*source);
    } else if (stride == 1) {
      for (size_t index = 0; index < count; ++index) numbers[index] = convert_number<Wide>(source[index]);
    } else {
      for (size_t index = 0; index < count; ++index) numbers[index] = convert_number<Wide>(source[index * stride]);
    }
  });
}

template <class Wide>
void store_numbers(Element element, void* data, size_t first, size_t count, const Wide* __restrict numbers) {
  if (element == Element::kBool) {
    for (size_t index = 0; index < count; ++index) at<uint8_t>(data)[first + index] = numbers[index] != 0 ? 1 : 0;
    return;
  }
  with_stored_type(element, [&]<class T>(T) {
    for (size_t index = 0; index < count; ++index) at<T>(data)[first + index] = convert_number<T>(numbers[index]);
  });
}

template <class Wide = int64_t>
Wide number_at(const Value& value, size_t index = 0) {
  Wide number{};
  load_numbers(value.type.element, value.data, index, 0, 1, &number);
  return number;
}

template <class Wide>
void set_number(const Value& value, size_t index, Wide number) {
  store_numbers(value.type.element, value.data, index, 1, &number);
}

/// Whether the functions above take it.
inline bool has_numbers(const Type& type) { return type.is_movable() && type.element != Element::kBFloat16; }
inline bool is_index(const Type& type) { return type == Type{Element::kInt32} || type == Type{Element::kInt64}; }

/// In a shape rule, whether a value's elements can be read.
inline bool has_contents(const Value& value) { return value.data != nullptr || value.shape.elements() == 0; }

}  // namespace weebill::graph
