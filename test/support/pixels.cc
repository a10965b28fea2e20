#include "test/support/pixels.h"

#include <algorithm>
#include <cmath>

namespace weebill::test {
namespace {

constexpr std::byte kMarker{0x7B};

}  // namespace

size_t size_of(PixelType type) {
  if (type == PixelType::kF32 || type == PixelType::kU32) return 4;
  return type == PixelType::kF16 ? 2 : 1;
}

std::vector<double> random_values(Random& random, PixelType type, size_t count) {
  std::vector<double> values(count);
  for (double& value : values) {
    if (type == PixelType::kF32) {
      value = random.real(-1, 1);
    } else if (type == PixelType::kF16) {
      value = to_float(to_half(random.real(-1, 1)));
    } else {
      value = type == PixelType::kS8 ? random.integer(-128, 127) : random.integer(0, 255);
    }
  }
  return values;
}

double rounding_of(PixelType type) { return type == PixelType::kF32 ? 1e-6 : type == PixelType::kF16 ? 5e-4 : 0; }

Pixels::Pixels(PixelType type, size_t pixels, size_t channels, size_t stride, Edge edge, Library library)
    : type_(type),
      count_(pixels * channels),
      channels_(channels),
      stride_(stride),
      bytes_((count_ == 0 ? 0 : (pixels - 1) * stride + channels) * size_of(type) +
                 (library == Library::kXnnpack ? XNN_EXTRA_BYTES : 0),
             edge) {
  std::ranges::fill(bytes_, kMarker);
}

std::byte* Pixels::element(size_t index) const {
  return bytes_.data() + (index / channels_ * stride_ + index % channels_) * size_of(type_);
}

void Pixels::assign(const std::vector<double>& values) const {
  for (size_t i = 0; i < count_; ++i) {
    if (type_ == PixelType::kF32) {
      store_unaligned(element(i), static_cast<float>(values[i]));
    } else if (type_ == PixelType::kF16) {
      store_unaligned(element(i), to_half(static_cast<float>(values[i])));
    } else if (type_ == PixelType::kU32) {
      store_unaligned(element(i), static_cast<uint32_t>(values[i]));
    } else {
      *element(i) = static_cast<std::byte>(static_cast<int>(values[i]));
    }
  }
}

std::vector<double> Pixels::values() const {
  std::vector<double> values(count_);
  for (size_t i = 0; i < count_; ++i) {
    if (type_ == PixelType::kF32) {
      values[i] = load_unaligned<float>(element(i));
    } else if (type_ == PixelType::kF16) {
      values[i] = to_float(load_unaligned<Half>(element(i)));
    } else if (type_ == PixelType::kU32) {
      values[i] = load_unaligned<uint32_t>(element(i));
    } else {
      values[i] = type_ == PixelType::kS8 ? load_unaligned<int8_t>(element(i)) : load_unaligned<uint8_t>(element(i));
    }
  }
  return values;
}

testing::AssertionResult Pixels::holds(const std::vector<double>& expected, double tolerance) const {
  if (expected.size() != count_) return testing::AssertionFailure() << count_ << " values, not " << expected.size();
  const std::vector<double> actual = values();
  for (size_t i = 0; i < count_; ++i) {
    const bool agrees = std::isnan(expected[i])
                            ? std::isnan(actual[i])
                            : actual[i] == expected[i] || std::abs(actual[i] - expected[i]) <= tolerance;
    if (!agrees) {
      return testing::AssertionFailure() << "pixel " << i / channels_ << ", channel " << i % channels_ << " is "
                                         << actual[i] << ", not " << expected[i];
    }
  }
  for (size_t next = channels_; next < count_; next += channels_) {
    if (std::any_of(element(next - 1) + size_of(type_), element(next), [](std::byte b) { return b != kMarker; })) {
      return testing::AssertionFailure() << "the gap before pixel " << next / channels_ << " was written";
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace weebill::test
