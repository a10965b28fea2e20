#pragma once

#include <weebill.h>
#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "common/element.h"

namespace weebill::tools {

/// A dense tensor that owns its elements.
struct Array {
  /// Of zeros.
  Array(weebill_type of_type, std::vector<int64_t> of_shape);
  Array(const weebill_tensor& tensor, const void* data);
  /// Real numbers, in the type and the quantization of `like`.
  Array(const weebill_tensor& like, std::vector<int64_t> of_shape, std::span<const float> numbers);

  const ElementFacts& element() const { return facts_of_number(type); }
  size_t size() const;
  /// Between nibbles and a byte for each. Any other array stays as it is.
  Array unpacked() const;
  Array packed(weebill_type as_type) const;
  /// The real numbers that it stands for, of which a complex element has two.
  std::vector<double> numbers() const;
  /// The first `count` of those, or all if there are fewer, with integers that a double would round.
  std::vector<std::variant<double, int64_t, uint64_t>> exact_numbers(size_t count) const;

  weebill_type type;
  std::vector<int64_t> shape;
  std::vector<char> bytes;
  /// A scale of 0 means none.
  xnn_quantization_params quantization = {0, 0};
};

/// The type that NumPy calls `name`, or kNoElement.
inline const ElementFacts& facts_of_name(std::string_view name) {
  return find_element([&](const ElementFacts& row) { return row.numpy_name == name; });
}

/// Throws if it overflows.
size_t count_elements(std::span<const int64_t> shape);

}  // namespace weebill::tools
