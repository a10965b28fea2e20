#include "graph/primitives/fourier_transform.h"

#include <bit>
#include <numbers>

#include "graph/primitives/support/checks.h"
#include "graph/step.h"

namespace weebill::graph {
namespace {

struct Complex {
  double real;
  double imaginary;

  Complex operator+(Complex b) const { return {real + b.real, imaginary + b.imaginary}; }
  Complex operator-(Complex b) const { return {real - b.real, imaginary - b.imaginary}; }
  Complex operator*(Complex b) const {
    return {real * b.real - imaginary * b.imaginary, real * b.imaginary + imaginary * b.real};
  }
  Complex conjugate() const { return {real, -imaginary}; }
};

/// exp(−2πi × numerator / denominator). Quarter turns are exact.
Complex root_of_unity(uint64_t numerator, uint64_t denominator) {
  const uint64_t quarters = 4 * (numerator % denominator);
  const double angle =
      std::numbers::pi / 2 * static_cast<double>(quarters % denominator) / static_cast<double>(denominator);
  Complex root{std::cos(angle), -std::sin(angle)};
  for (uint64_t turn = 0; turn < quarters / denominator; ++turn) root = {root.imaginary, -root.real};
  return root;
}

/// For the first bin of a real signal, whose phase in PyTorch is 0 or π. Exporters write atan2 so that an imaginary
/// part of 0 gives −π, and rounding errors would give either, which a vocoder hears. So the part gets the sign that
/// gives π.
void tilt(Complex& bin) { bin.imaginary = bin.real * -0x1p-44; }

Status check(NodeRef node) { return require_fp32_or_fp64(node); }

Status infer(RankedNode node) {
  const Shape& shape = node.input().shape;
  node.output().shape = shape;
  if (shape.rank >= 2 && !sizes_differ(shape.from_end(0), 2)) return kSuccess;
  return invalid("the shape %s is not that of complex signals", shape.text().c_str());
}

/// A length that is no power of 2 becomes a convolution of one that is, by Bluestein's algorithm.
class FourierStep final : public Step {
  static constexpr size_t kMostTasks = 8;

  Status reshape(ShapedNode node) override {
    const size_t length = node.input().shape.from_end(1);
    const size_t size = std::bit_ceil(length) == length ? length : std::bit_ceil(2 * length - 1);
    tasks_ = std::min(node.input().shape.batch().elements(), kMostTasks);
    WEEBILL_TRY(node.graph().require_within_limit(CheckedSize(size) * (2 * tasks_ + 3) * sizeof(Complex)));
    WEEBILL_TRY(lines_.resize(2 * size * tasks_));
    if (length == length_) return kSuccess;
    length_ = 0;
    size_ = size;
    WEEBILL_TRY(roots_.resize(size / 2));
    WEEBILL_TRY(chirp_.resize(size == length ? 0 : length));
    WEEBILL_TRY(filter_.resize(size == length ? 0 : size));
    for (size_t index = 0; index < size / 2; ++index) roots_[index] = root_of_unity(index, size);
    std::fill_n(lines_.begin(), size, Complex{});
    for (size_t index = 0; index < chirp_.size(); ++index) {
      chirp_[index] = root_of_unity(uint64_t{index} * index, 2 * uint64_t{length});
      lines_[index] = lines_[(size - index) % size] =
          chirp_[index].conjugate() * Complex{1 / static_cast<double>(size), 0};
    }
    std::copy_n(transform(lines_.begin(), lines_.begin() + size), filter_.size(), filter_.begin());
    length_ = length;
    return kSuccess;
  }

  Status run(ShapedNode node, const Threads& threads) override {
    const size_t signals = node.input().shape.batch().elements();
    const size_t tasks = std::min(threads.tasks_for(signals * size_ * 8 * std::bit_width(size_)), tasks_);
    threads.for_each(tasks, [&](size_t task) {
      const Range some = even_part(signals, tasks, task);
      const auto transform_some = [&]<class Real>(Real) {
        for (size_t first = some.begin * 2 * length_; first < some.end * 2 * length_; first += 2 * length_) {
          transform_signal(at<Real>(node.input().data) + first, node.attributes<FourierAttributes>().is_inverse,
                           &lines_[task * 2 * size_], at<Real>(node.output().data) + first);
        }
      };
      node.input().type.element == Element::kDouble ? transform_some(double{}) : transform_some(float{});
    });
    return kSuccess;
  }

  /// Stockham's, of size_. The result lies in either of the two lines.
  Complex* transform(Complex* line, Complex* other) const {
    for (size_t stride = 1, half = size_ / 2; stride < size_; stride *= 2, std::swap(line, other)) {
      for (size_t first = 0; first < half; first += stride) {
        for (size_t index = first; index < first + stride; ++index) {
          other[first + index] = line[index] + line[half + index];
          other[first + index + stride] = (line[index] - line[half + index]) * roots_[first];
        }
      }
    }
    return line;
  }

  /// The inverse is the conjugate of the conjugate's transform.
  template <class Real>
  void transform_signal(const Real* input, bool is_inverse, Complex* lines, Real* output) const {
    const double sign = is_inverse ? -1 : 1;
    for (size_t index = 0; index < length_; ++index) lines[index] = {input[2 * index], sign * input[2 * index + 1]};
    for (size_t index = 0; index < chirp_.size(); ++index) lines[index] = lines[index] * chirp_[index];
    std::fill(lines + length_, lines + size_, Complex{});
    Complex* result = transform(lines, lines + size_);
    if (!chirp_.empty()) {
      for (size_t index = 0; index < size_; ++index) lines[index] = (result[index] * filter_[index]).conjugate();
      result = transform(lines, lines + size_);
      for (size_t index = 0; index < length_; ++index) result[index] = result[index].conjugate() * chirp_[index];
    }
    if (!is_inverse && std::is_same_v<Real, float> && is_real(input)) tilt(result[0]);
    const double scale = is_inverse ? 1 / static_cast<double>(length_) : 1;
    for (size_t index = 0; index < length_; ++index) {
      output[2 * index] = static_cast<Real>(result[index].real * scale);
      output[2 * index + 1] = static_cast<Real>(result[index].imaginary * scale * sign);
    }
  }

  bool is_real(const auto* signal) const {
    for (size_t index = 0; index < length_; ++index) {
      if (signal[2 * index + 1] != 0) return false;
    }
    return true;
  }

  size_t length_ = 0;
  size_t size_ = 0;
  size_t tasks_ = 0;
  Array<Complex> roots_;
  Array<Complex> chirp_;
  /// The transform of the chirp's conjugate, over size_.
  Array<Complex> filter_;
  Array<Complex> lines_;
};

}  // namespace

constinit decltype(kFourierTransform) kFourierTransform({
    .check = check,
    .infer = infer,
    .lower = lower_to<FourierStep>,
});

}  // namespace weebill::graph
