#pragma once

#include <xnnpack.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>

#include "base/arithmetic.h"
#include "common/half.h"

namespace weebill::bench {

enum class Element : uint8_t { kFloat, kHalf, kInt8, kUint8, kInt32 };

template <class T>
constexpr Element element_of() {
  if constexpr (std::is_same_v<T, float>) return Element::kFloat;
  if constexpr (std::is_same_v<T, Half>) return Element::kHalf;
  if constexpr (std::is_same_v<T, int8_t>) return Element::kInt8;
  if constexpr (std::is_same_v<T, uint8_t>) return Element::kUint8;
  static_assert(sizeof(T) != 2 || std::is_same_v<T, Half>, "give 16-bit elements as Half");
  return Element::kInt32;
}

size_t size_of(Element element);
/// For floating-point and 8-bit elements.
xnn_datatype datatype_of(Element element);
inline bool is_integer(Element element) { return element != Element::kFloat && element != Element::kHalf; }

/// Zeroed, aligned to a cache line, and followed by the XNN_EXTRA_BYTES that XNNPACK may read. Copies share their
/// memory.
class Tensor {
 public:
  Tensor(Element element, size_t count);

  Element element() const { return element_; }
  size_t size() const { return count_; }
  size_t bytes() const { return count_ * size_of(element_); }

  template <class T = void>
  T* data() const {
    return static_cast<T*>(block_.get());
  }

  /// The same memory as `count` elements, no more than were allocated.
  Tensor view(size_t count) const;

  /// Moves the values to a new tensor, and leaves zeros.
  Tensor take() const;

  double get(size_t index) const;
  /// Rounds to the nearest value that the element can hold.
  void set(size_t index, double value) const;

  /// Uniform from `low` to `high`. A seed gives the same values everywhere.
  void randomize(uint64_t seed, double low, double high);
  /// From −1 to 1, or over the whole range of a byte, or from −1000 to 1000 for 32-bit integers.
  void randomize(uint64_t seed);

 private:
  Element element_;
  size_t count_;
  std::shared_ptr<void> block_;
};

/// The largest difference between two tensors: in steps for integers, else as a share of the largest expected
/// magnitude. Infinite if either holds a NaN, or if `expected` is constant, since agreeing on that shows nothing.
double difference(const Tensor& actual, const Tensor& expected);

/// The difference allowed between two libraries' results of one operator: 1e-4 for FP32, 2e-2 for FP16, which XNNPACK
/// also sums in, one step for bytes, and none for 32-bit integers.
double operator_tolerance(Element element);

/// Throws a message about `what` if the difference is above `tolerance`.
void check_agreement(const std::string& what, const Tensor& actual, const Tensor& expected, double tolerance);

}  // namespace weebill::bench
