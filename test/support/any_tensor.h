// Tensors whose type is chosen at run time, read and written as real numbers.
#pragma once

#include <gtest/gtest.h>
#include <xnnpack.h>

#include <cstddef>
#include <span>
#include <vector>

#include "test/support/guarded.h"
#include "test/support/random.h"

namespace weebill::test {

/// The six types of the elementwise operators.
inline constexpr xnn_datatype kElementwiseTypes[] = {xnn_datatype_fp32,   xnn_datatype_fp16, xnn_datatype_qint8,
                                                     xnn_datatype_quint8, xnn_datatype_bf16, xnn_datatype_int32};

struct Encoding {
  xnn_datatype datatype;
  xnn_quantization_params quantization = {0, 1};

  /// An 8-bit type gets any zero point, and a scale from `low_scale` to `high_scale`.
  static Encoding random(Random& random, xnn_datatype datatype, float low_scale = 0.02F, float high_scale = 0.1F);

  size_t bytes() const;
  bool is_quantized() const { return bytes() == 1; }

  /// Whether `actual` is `exact` as this type stores it, after an error of `ulps` in FP32 or of `slack` in absolute
  /// terms. Bytes saturate, and may be 0.02 of a step further off. FP32's denormals count as 0.
  bool holds(double actual, double exact, double ulps, double slack = 0) const;
};

/// The distance from `exact` to `actual`, in FP32's ULPs at `exact`. It is 0 between NaNs, and infinite beside one.
double error_in_ulps(double actual, double exact);

class AnyTensor {
 public:
  /// Exactly `count` elements beside an unreadable page, unless XNNPACK is to read them and needs `extra_bytes`. Every
  /// byte starts as kUntouched.
  AnyTensor(const Encoding& encoding, size_t count, Edge edge = Edge::kEnd, size_t extra_bytes = 0);
  AnyTensor(const Encoding& encoding, const std::vector<double>& values);

  const Encoding& encoding() const { return encoding_; }
  size_t size() const { return count_; }
  void* data() const { return storage_.data(); }
  std::span<std::byte> bytes() const { return storage_.first(count_ * encoding_.bytes()); }
  /// The same memory under an encoding of the same size. Plain copies share their memory too.
  AnyTensor viewed_as(const Encoding& encoding) const;

  double operator[](size_t index) const;
  std::vector<double> values() const;
  bool is_untouched(size_t index) const;

  /// Floating-point values from `low` to `high`, bytes over their whole range, and INT32 of every magnitude.
  AnyTensor& randomize(Random& random, float low = -4, float high = 4);
  /// Replaces about one floating-point value in eight with a zero, an infinity, a NaN or a whole number.
  AnyTensor& add_special_values(Random& random);
  /// A byte takes `value` as it is, not as a real number.
  void set(size_t index, double value) const;

  /// Whether every element holds its `exact` value, by Encoding::holds().
  testing::AssertionResult holds(const std::vector<double>& exact, double ulps, double slack = 0) const;

 private:
  static constexpr std::byte kUntouched{0x5A};

  Encoding encoding_;
  size_t count_;
  Guarded<std::byte> storage_;
};

}  // namespace weebill::test
