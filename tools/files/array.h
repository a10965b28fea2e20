#pragma once

#include <weebill.h>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace weebill::tools {

struct TypeFacts {
  /// NumPy's name for it, and its code in a .npy file.
  const char* name;
  const char* code;
  size_t bytes;
};

/// In the order of weebill_type.
inline constexpr TypeFacts kTypes[] = {{"unknown", "", 1}, {"float32", "f4", 4}, {"float16", "f2", 2},
                                       {"int8", "i1", 1},  {"uint8", "u1", 1},   {"int16", "i2", 2},
                                       {"int32", "i4", 4}, {"int64", "i8", 8},   {"bool", "b1", 1}};

/// A dense tensor that owns its elements.
struct Array {
  /// Of zeros.
  Array(weebill_type of_type, std::vector<int64_t> of_shape);
  Array(const weebill_tensor& tensor, const void* data);
  /// Real numbers, in the type and the quantization of `like`.
  Array(const weebill_tensor& like, std::vector<int64_t> of_shape, std::span<const float> numbers);

  size_t size() const { return bytes.size() / kTypes[type].bytes; }
  /// The real numbers that it stands for.
  std::vector<double> numbers() const;

  weebill_type type;
  std::vector<int64_t> shape;
  std::vector<char> bytes;
  /// A scale of 0 means none.
  xnn_quantization_params quantization = {0, 0};
};

/// Throws if it overflows.
size_t count_elements(std::span<const int64_t> shape);

}  // namespace weebill::tools
