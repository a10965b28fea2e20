#include "test/support/any_tensor.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include "base/float_mode.h"
#include "dispatch/cpu.h"

namespace weebill::test {
namespace {

/// The gap between neighbours around `value`, in a type of that many significant bits and that least normal exponent.
double spacing(double value, int bits, int min_exponent) {
  return std::ldexp(1.0, std::max(std::ilogb(value), min_exponent) - (bits - 1));
}

constexpr double kLeastNormalHalf = 0x1p-14;

/// Real CPUs keep FP16's denormals whatever the mode. QEMU's F16C instructions flush them along with FP32's.
bool cpu_flushes_half_denormals() {
#if defined(__x86_64__)
  if (!can_use(Isa::kAvx2)) return false;
  const KernelFloatMode mode;
  float widened = 0;
  asm volatile("vcvtph2ps %1, %0" : "=x"(widened) : "x"(bits_as<float>(1)));
  return bits_as<uint32_t>(widened) == 0;
#else
  return false;
#endif
}

/// Counts infinity as the power of two that follows a type's last number.
double capped(double value, double limit) { return std::clamp(value, -limit, limit); }

}  // namespace

double error_in_ulps(double actual, double exact) {
  if (std::isnan(actual) || std::isnan(exact)) return std::isnan(actual) && std::isnan(exact) ? 0 : INFINITY;
  // A flushed result stands for any denormal.
  if (std::abs(actual) < FLT_MIN) actual = capped(exact, FLT_MIN);
  return std::abs(capped(actual, 0x1p128) - capped(exact, 0x1p128)) / spacing(capped(exact, FLT_MAX), 24, -126);
}

Encoding Encoding::random(Random& random, xnn_datatype datatype, float low_scale, float high_scale) {
  if (!Encoding{datatype}.is_quantized()) return {datatype};
  return {datatype,
          {random.integer(0, 255) - (datatype == xnn_datatype_qint8 ? 128 : 0), random.real(low_scale, high_scale)}};
}

size_t Encoding::bytes() const {
  if (datatype == xnn_datatype_qint8 || datatype == xnn_datatype_quint8) return 1;
  return datatype == xnn_datatype_fp16 || datatype == xnn_datatype_bf16 ? 2 : 4;
}

bool Encoding::holds(double actual, double exact, double ulps, double slack) const {
  if (datatype == xnn_datatype_int32) return actual == exact;
  if (is_quantized()) {
    const double lowest = (datatype == xnn_datatype_qint8 ? -128 : 0) - quantization.zero_point;
    const double steps = std::isnan(exact) ? 0 : std::clamp(exact / quantization.scale, lowest, lowest + 255);
    return std::abs(actual / quantization.scale - steps) <= 0.52 + slack / quantization.scale;
  }
  if (error_in_ulps(actual, exact) <= ulps || std::abs(actual - exact) <= slack) return true;
  if (datatype == xnn_datatype_fp32) return false;
  const bool is_half = datatype == xnn_datatype_fp16;
  if (is_half && actual == 0 && std::abs(exact) < kLeastNormalHalf + slack && cpu_flushes_half_denormals()) return true;
  const double limit = is_half ? 0x1p16 : 0x1p128;
  const double bounded = capped(exact, std::nextafter(limit, 0));
  const double rounding = (is_half ? spacing(bounded, 11, -14) : spacing(bounded, 8, -126)) / 2;
  return std::abs(capped(actual, limit) - bounded) <= rounding + ulps * spacing(bounded, 24, -126) + slack;
}

AnyTensor::AnyTensor(const Encoding& encoding, size_t count, Edge edge, size_t extra_bytes)
    : encoding_(encoding), count_(count), storage_(count * encoding.bytes() + extra_bytes, edge) {
  std::ranges::fill(storage_, kUntouched);
}

AnyTensor::AnyTensor(const Encoding& encoding, const std::vector<double>& values) : AnyTensor(encoding, values.size()) {
  for (size_t i = 0; i < count_; ++i) set(i, values[i]);
}

AnyTensor AnyTensor::viewed_as(const Encoding& encoding) const {
  AnyTensor view = *this;
  view.encoding_ = encoding;
  return view;
}

double AnyTensor::operator[](size_t index) const {
  const auto real = [&](int32_t byte) {
    return (byte - encoding_.quantization.zero_point) * double{encoding_.quantization.scale};
  };
  switch (encoding_.datatype) {
    case xnn_datatype_fp32:
      return at<float>(data())[index];
    case xnn_datatype_fp16:
      return to_float(at<Half>(data())[index]);
    case xnn_datatype_bf16:
      return to_float(at<BFloat16>(data())[index]);
    case xnn_datatype_qint8:
      return real(at<int8_t>(data())[index]);
    case xnn_datatype_quint8:
      return real(at<uint8_t>(data())[index]);
    default:
      return at<int32_t>(data())[index];
  }
}

void AnyTensor::set(size_t index, double value) const {
  const auto single = static_cast<float>(value);
  switch (encoding_.datatype) {
    case xnn_datatype_fp32:
      at<float>(data())[index] = single;
      break;
    case xnn_datatype_fp16:
      at<Half>(data())[index] =
          to_half(std::abs(single) < kLeastNormalHalf && cpu_flushes_half_denormals() ? single * 0 : single);
      break;
    case xnn_datatype_bf16:
      at<uint16_t>(data())[index] = bits_as<uint32_t>(single) >> 16;
      break;
    case xnn_datatype_int32:
      at<int32_t>(data())[index] = static_cast<int32_t>(value);
      break;
    default:
      at<uint8_t>(data())[index] = static_cast<uint8_t>(static_cast<int32_t>(value));
  }
}

std::vector<double> AnyTensor::values() const {
  std::vector<double> all(count_);
  for (size_t i = 0; i < count_; ++i) all[i] = (*this)[i];
  return all;
}

bool AnyTensor::is_untouched(size_t index) const {
  const auto element = bytes().subspan(index * encoding_.bytes(), encoding_.bytes());
  return std::ranges::all_of(element, [](std::byte byte) { return byte == kUntouched; });
}

AnyTensor& AnyTensor::randomize(Random& random, float low, float high) {
  for (size_t i = 0; i < count_; ++i) {
    if (encoding_.datatype == xnn_datatype_int32) {
      const auto bits = static_cast<int32_t>(random.between(0, UINT32_MAX));
      set(i, bits >> random.between(0, 31));
    } else {
      set(i, encoding_.is_quantized() ? static_cast<float>(random.between(0, 255)) : random.real(low, high));
    }
  }
  return *this;
}

AnyTensor& AnyTensor::add_special_values(Random& random) {
  for (size_t i = 0; i < count_ && !encoding_.is_quantized(); ++i) {
    if (!random.one_in(8)) continue;
    set(i, encoding_.datatype == xnn_datatype_int32
               ? random.pick<double>({0, 1, -1, INT32_MIN, INT32_MAX})
               : random.pick<double>({0.0, -0.0, INFINITY, -INFINITY, NAN, -NAN, 1, -2, 0.5, -2.5, 1000}));
  }
  return *this;
}

testing::AssertionResult AnyTensor::holds(const std::vector<double>& exact, double ulps, double slack) const {
  if (exact.size() != count_) return testing::AssertionFailure() << count_ << " elements, not " << exact.size();
  for (size_t i = 0; i < count_; ++i) {
    if (encoding_.holds((*this)[i], exact[i], ulps, slack)) continue;
    return testing::AssertionFailure() << "element " << i << " of " << count_ << " in datatype " << encoding_.datatype
                                       << " is " << (*this)[i] << ", not " << exact[i];
  }
  return testing::AssertionSuccess();
}

}  // namespace weebill::test
