#include "bench/support/race.h"

#include <algorithm>
#include <chrono>
#include <thread>

namespace weebill::bench {
namespace {

constexpr size_t kMinRounds = 5;
// Threads need longer to settle after a sleep, and each burst pays for one.
constexpr double kThreadedBurstSeconds = 0.02;
// Long enough for the last contender's workers to stop spinning.
constexpr std::chrono::milliseconds kPause{60};

/// Calls `work` for at least `seconds`, and returns the time per call. Batches grow, so that reading the clock costs
/// little beside even the shortest call.
double repeat_for(double seconds, const std::function<void()>& work) {
  const double start = now();
  for (size_t calls = 0;;) {
    for (const size_t end = calls + calls / 4 + 1; calls < end; ++calls) work();
    const double elapsed = now() - start;
    if (elapsed >= seconds) return elapsed / static_cast<double>(calls);
  }
}

double time_burst(const std::function<void()>& work, const RaceRules& rules) {
  const bool threaded = rules.threads > 1;
  if (threaded) std::this_thread::sleep_for(kPause);
  const double seconds = std::max(rules.burst_seconds, threaded ? kThreadedBurstSeconds : 0);
  repeat_for(seconds / 4, work);  // Wins the caches back from the last contender.
  return repeat_for(seconds, work);
}

}  // namespace

std::vector<Laps> race(const std::vector<std::function<void()>>& contenders, const RaceRules& rules) {
  std::vector<Laps> laps(contenders.size());
  const double deadline = now() + rules.seconds;
  for (size_t round = 0; round < kMinRounds || now() < deadline; ++round) {
    for (size_t turn = 0; turn < contenders.size(); ++turn) {
      // Every other round runs backwards, so that nobody gains from a place in the order.
      const size_t index = round % 2 == 0 ? turn : contenders.size() - 1 - turn;
      if (contenders[index]) laps[index].push_back(time_burst(contenders[index], rules));
    }
  }
  return laps;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double speedup(const Laps& subject, const Laps& other) {
  std::vector<double> ratios(subject.size());
  std::ranges::transform(other, subject, ratios.begin(), std::divides<>());
  return median(ratios);
}

double now() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }

}  // namespace weebill::bench
