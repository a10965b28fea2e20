// Checks that many operator families share. Each `name` is the argument's name in xnnpack.h.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>

#include "base/status.h"

namespace weebill {

[[nodiscard]] Status require_nonzero(const char* name, size_t value);
[[nodiscard]] Status require_pointer(const char* name, const void* pointer);

/// The distance between rows or pixels must hold their `channels`.
[[nodiscard]] Status require_stride(const char* name, size_t stride, size_t channels);

/// `output_min` and `output_max` are numbers, in order. They may be equal.
[[nodiscard]] Status require_output_range(float output_min, float output_max);

/// A quantization scale is positive and finite.
[[nodiscard]] Status require_scale(const char* name, float scale);

/// The product of `factors`, the last of which is the element size, is a size that a pointer can span.
[[nodiscard]] Status require_addressable(const char* tensor, std::span<const size_t> factors);
[[nodiscard]] inline Status require_addressable(const char* tensor, std::initializer_list<size_t> factors) {
  return require_addressable(tensor, std::span(factors));
}

}  // namespace weebill
