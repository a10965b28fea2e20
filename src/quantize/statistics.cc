#include "quantize/statistics.h"

namespace weebill::quantize {

namespace {

constexpr int kDroppedBits = 18;
constexpr size_t kBins = size_t{1} << (32 - kDroppedBits);
constexpr size_t kMostChannels = size_t{1} << 16;

}  // namespace

void Statistics::add(const graph::Value& value, bool keeps_histogram) {
  const std::span<const float> numbers(at<float>(value.data), value.shape.elements());
  const size_t width = value.shape.from_end(0);
  if (numbers.empty()) return;
  if (count_ == 0 && width <= kMostChannels) channels_.resize(width);
  if (channels_.size() != width) channels_ = {};
  count_ += numbers.size();

  std::vector<Channel> unkept(channels_.empty() ? 1 : 0);
  const std::span<Channel> channels = channels_.empty() ? unkept : channels_;
  for (size_t first = 0; first < numbers.size(); first += channels.size()) {
    for (size_t index = 0; Channel & channel : channels) {
      const float number = numbers[first + index++];
      channel.range.include({number, number});
      channel.sum += number;
    }
  }
  for (const Channel& channel : channels) {
    range_.include(channel.range);
    is_finite_ &= std::isfinite(channel.sum);
  }
  if (!keeps_histogram) return;
  histogram_.resize(kBins);
  for (const float number : numbers) ++histogram_[bits_as<uint32_t>(number) >> kDroppedBits];
}

Interval Statistics::range(double percentile) const {
  if (histogram_.empty()) return range_;
  // Each sign's bins run from 0 outwards.
  const auto outer_edge = [&](size_t zero_bin) {
    double left_out = 0;
    for (size_t bin = zero_bin + kBins / 2; bin-- > zero_bin;) {
      left_out += static_cast<double>(histogram_[bin]);
      if (left_out > static_cast<double>(count_) * (100 - percentile) / 200)
        return bits_as<float>(static_cast<uint32_t>((bin + 1) << kDroppedBits) - 1);
    }
    return 0.0F;
  };
  const Interval kept{std::max(outer_edge(kBins / 2), range_.low), std::min(outer_edge(0), range_.high)};
  // In a tensor that is nearly all zeros, the few other numbers are all that there is.
  return kept.high - kept.low < (range_.high - range_.low) * 1e-6F ? range_ : kept;
}

}  // namespace weebill::quantize
