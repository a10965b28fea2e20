// A tensor of pixels whose element type is chosen at run time, so that one loop can test every type.
#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "bench/support/library.h"
#include "test/support/guarded.h"
#include "test/support/random.h"

namespace weebill::test {

enum class PixelType : uint8_t { kF32, kF16, kS8, kU8, kU32 };

size_t size_of(PixelType type);

/// `count` values that `type` holds exactly: from −1 to 1, or from a byte's whole range.
std::vector<double> random_values(Random& random, PixelType type, size_t count);

/// What one rounding to `type` and a few FP32 operations may cost on values up to 1. Integers are exact.
double rounding_of(PixelType type);

class Pixels {
 public:
  /// Starts out as a large marker value. It ends with the last pixel's channels, and touches a guard page, unless it is
  /// for XNNPACK, which reads past the end.
  Pixels(PixelType type, size_t pixels, size_t channels, size_t stride, Edge edge = Edge::kEnd,
         Library library = Library::kWeebill);

  template <class T = void>
  T* data() const {
    return reinterpret_cast<T*>(bytes_.data());
  }
  std::span<std::byte> bytes() const { return bytes_; }

  /// These hold the channels of each pixel in turn, without the gaps.
  void assign(const std::vector<double>& values) const;
  std::vector<double> values() const;

  /// Each value is within `tolerance`, or NaN where that is expected, and the gaps still hold the marker.
  testing::AssertionResult holds(const std::vector<double>& expected, double tolerance) const;

 private:
  std::byte* element(size_t index) const;

  PixelType type_;
  size_t count_;
  size_t channels_;
  size_t stride_;
  Guarded<std::byte> bytes_;
};

/// How a call must refuse an argument that a test has spoiled.
struct Refusal {
  const char* phrase;
  xnn_status status = xnn_status_invalid_parameter;
};

}  // namespace weebill::test
