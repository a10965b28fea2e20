#include "operators/validation.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "base/checked_size.h"

namespace weebill {

Status require_nonzero(const char* name, size_t value) {
  return value != 0 ? kSuccess : invalid("%s is 0, and must be at least 1", name);
}

Status require_pointer(const char* name, const void* pointer) {
  return pointer != nullptr ? kSuccess : invalid("%s is NULL", name);
}

Status require_stride(const char* name, size_t stride, size_t channels) {
  return stride >= channels ? kSuccess : invalid("%s is %zu, less than the %zu channels", name, stride, channels);
}

Status require_output_range(float output_min, float output_max) {
  if (std::isnan(output_min)) return invalid("output_min is NaN");
  if (std::isnan(output_max)) return invalid("output_max is NaN");
  if (output_min > output_max) return invalid("output_min is %g, above output_max of %g", output_min, output_max);
  return kSuccess;
}

Status require_scale(const char* name, float scale) {
  return scale > 0 && std::isfinite(scale) ? kSuccess
                                           : invalid("%s is %g, and must be positive and finite", name, scale);
}

Status require_addressable(const char* tensor, std::span<const size_t> factors) {
  CheckedSize bytes = 1;
  for (const size_t factor : factors) bytes = bytes * factor;
  if (bytes.fits() || std::ranges::count(factors, size_t{0}) != 0) return kSuccess;

  char product[256] = "";
  size_t length = 0;
  for (const size_t factor : factors) {
    const int added = std::snprintf(product + length, sizeof(product) - length, length == 0 ? "%zu" : " x %zu", factor);
    length = std::min(length + static_cast<size_t>(added), sizeof(product) - 1);
  }
  return invalid("the size of %s, %s bytes, overflows", tensor, product);
}

}  // namespace weebill
