#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/step.h"

namespace weebill::quantize {

struct Interval {
  float low = 0;
  float high = 0;

  void include(Interval other) { *this = {std::min(low, other.low), std::max(high, other.high)}; }
};

/// What calibration has seen of one FP32 tensor, in memory that doesn't grow with the samples.
class Statistics {
 public:
  /// A channel is an index of the last axis.
  struct Channel {
    Interval range;
    double sum = 0;
  };

  void add(const graph::Value& value, bool keeps_histogram);

  /// Whether it has had numbers, and only finite ones.
  bool is_usable() const { return count_ != 0 && is_finite_; }
  /// It holds 0. With a `percentile` below 100, it leaves out the rest of the numbers, half at each end.
  Interval range(double percentile) const;
  /// None, if their number has varied.
  std::span<const Channel> channels() const { return channels_; }
  double mean(size_t channel) const {
    return channels_[channel].sum * static_cast<double>(channels_.size()) / static_cast<double>(count_);
  }

 private:
  uint64_t count_ = 0;
  bool is_finite_ = true;
  Interval range_;
  std::vector<Channel> channels_;
  /// By the sign, the exponent and the first bits of the fraction, so that no bin ever moves.
  std::vector<uint64_t> histogram_;
};

}  // namespace weebill::quantize
