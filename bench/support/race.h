// Timing on a noisy machine. Contenders take turns in short bursts, and are compared only within a round.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace weebill::bench {

struct RaceRules {
  /// Rounds go on for this long, and there are always a few.
  double seconds = 0.2;
  size_t threads = 1;
  /// How long a turn is timed for, after a quarter as long to warm up.
  double burst_seconds = 0.002;
};

/// For work that takes a few calls to win the last-level cache back.
inline RaceRules model_rules(double seconds, size_t threads) { return {seconds, threads, 0.02}; }

/// One contender's seconds per call, in each round.
using Laps = std::vector<double>;

/// Returns the laps of each contender, in order. An empty contender sits out, and has no laps.
std::vector<Laps> race(const std::vector<std::function<void()>>& contenders, const RaceRules& rules);

double median(std::vector<double> values);

/// How many times as fast `subject` was as `other`: the median of the rounds' ratios.
double speedup(const Laps& subject, const Laps& other);

/// Seconds on a steady clock.
double now();

}  // namespace weebill::bench
