#include "bench/support/tensor.h"

#include <xnnpack.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <new>
#include <sstream>
#include <stdexcept>

namespace weebill::bench {
namespace {

constexpr std::align_val_t kAlignment{kCacheLineBytes};

/// Calls `visitor` with a typed pointer to the elements.
template <class Visitor>
auto visit(const Tensor& tensor, Visitor visitor) {
  switch (tensor.element()) {
    case Element::kFloat:
      return visitor(tensor.data<float>());
    case Element::kHalf:
      return visitor(tensor.data<Half>());
    case Element::kInt8:
      return visitor(tensor.data<int8_t>());
    case Element::kUint8:
      return visitor(tensor.data<uint8_t>());
    default:
      return visitor(tensor.data<int32_t>());
  }
}

template <class T>
T nearest(double value) {
  if constexpr (std::is_integral_v<T>) {
    using Limits = std::numeric_limits<T>;
    return static_cast<T>(std::lrint(std::clamp<double>(value, Limits::min(), Limits::max())));
  } else {
    return from_float<T>(static_cast<float>(value));
  }
}

}  // namespace

xnn_datatype datatype_of(Element element) {
  if (element == Element::kFloat) return xnn_datatype_fp32;
  if (element == Element::kHalf) return xnn_datatype_fp16;
  return element == Element::kInt8 ? xnn_datatype_qint8 : xnn_datatype_quint8;
}

size_t size_of(Element element) {
  if (element == Element::kFloat || element == Element::kInt32) return 4;
  return element == Element::kHalf ? 2 : 1;
}

Tensor::Tensor(Element element, size_t count)
    : element_(element), count_(count), block_(operator new(bytes() + XNN_EXTRA_BYTES, kAlignment), [](void* block) {
        operator delete(block, kAlignment);
      }) {
  std::memset(block_.get(), 0, bytes() + XNN_EXTRA_BYTES);
}

Tensor Tensor::view(size_t count) const {
  Tensor result = *this;
  result.count_ = count;
  return result;
}

Tensor Tensor::take() const {
  Tensor result(element_, count_);
  std::memcpy(result.data(), data(), bytes());
  std::memset(data(), 0, bytes());
  return result;
}

double Tensor::get(size_t index) const {
  return visit(*this, [&]<class T>(const T* values) -> double {
    if constexpr (std::is_integral_v<T>) {
      return values[index];
    } else {
      return to_float(values[index]);
    }
  });
}

void Tensor::set(size_t index, double value) const {
  visit(*this, [&]<class T>(T* values) { values[index] = nearest<T>(value); });
}

void Tensor::randomize(uint64_t seed, double low, double high) {
  // Knuth's 64-bit congruential generator: its upper bits are good enough, and weights come in millions.
  uint64_t state = (seed + 1) * 0x9E3779B97F4A7C15;
  visit(*this, [&]<class T>(T* values) {
    for (size_t index = 0; index < count_; ++index) {
      state = state * 6364136223846793005 + 1442695040888963407;
      values[index] = nearest<T>(low + (high - low) * static_cast<uint32_t>(state >> 32) * 0x1p-32);
    }
  });
}

void Tensor::randomize(uint64_t seed) {
  switch (element_) {
    case Element::kInt8:
      return randomize(seed, -127, 127);
    case Element::kUint8:
      return randomize(seed, 0, 255);
    case Element::kInt32:
      return randomize(seed, -1000, 1000);
    default:
      return randomize(seed, -1, 1);
  }
}

double difference(const Tensor& actual, const Tensor& expected) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  double largest_error = 0;
  double largest_value = 0;
  bool varies = expected.size() == 1;
  for (size_t index = 0; index < expected.size(); ++index) {
    const double value = expected.get(index);
    const double error = std::abs(actual.get(index) - value);
    if (!std::isfinite(error)) return kInfinity;
    largest_error = std::max(largest_error, error);
    largest_value = std::max(largest_value, std::abs(value));
    varies = varies || value != expected.get(0);
  }
  if (!varies) return kInfinity;
  return is_integer(expected.element()) ? largest_error : largest_error / largest_value;
}

double operator_tolerance(Element element) {
  if (element == Element::kFloat) return 1e-4;
  if (element == Element::kHalf) return 2e-2;
  return element == Element::kInt32 ? 0 : 1;
}

void check_agreement(const std::string& what, const Tensor& actual, const Tensor& expected, double tolerance) {
  const double error = difference(actual, expected);
  if (error <= tolerance) return;
  std::ostringstream message;
  message << what << " differs by " << error << ", where " << tolerance << " is allowed";
  if (std::isinf(error)) message << " (it is constant, or not finite)";
  throw std::runtime_error(message.str());
}

}  // namespace weebill::bench
