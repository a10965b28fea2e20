#include "bench/compare/operators.h"

#include <cmath>
#include <cstdio>
#include <map>
#include <memory>
#include <optional>

#include "bench/support/limits.h"
#include "bench/support/race.h"

namespace weebill::bench {
namespace {

constexpr double kDefaultSeconds = 0.1;

/// The limit of the machine that a case asked to be judged by, if any.
struct Limit {
  std::function<void()> run;
  const char* name = "";
  /// How many runs of the limit do as much as one run of the case.
  double runs = 1;
};

Limit limit_of(const Workload& workload) {
  if (workload.flops != 0) return {peak_arithmetic(workload.pool), "the FMA peak", workload.flops / kPeakFlops};
  if (workload.weight_bytes != 0) return {plain_read(workload.weight_bytes, workload.pool), "a plain read"};
  if (workload.copied_bytes != 0) return {plain_copy(workload.copied_bytes, workload.pool), "a plain copy"};
  return {};
}

/// NULL if XNNPACK can't run the case on this CPU.
std::unique_ptr<Workload> prepare_peer(const Case& raced, size_t threads) {
  if (!load_xnnpack()) return nullptr;
  auto peer = std::make_unique<Workload>(Library::kXnnpack, threads);
  try {
    raced.prepare(*peer);
  } catch (const CallFailed& failure) {
    if (failure.status == xnn_status_unsupported_hardware) return nullptr;
    throw;
  }
  return peer;
}

/// Prints the rest of the case's line, and returns its ratio if it has a peer.
std::optional<double> race_case(const Case& raced, const RaceRules& rules) {
  Workload ours(Library::kWeebill, rules.threads);
  raced.prepare(ours);
  const std::unique_ptr<Workload> peer = prepare_peer(raced, rules.threads);
  const Limit limit = limit_of(ours);
  const std::vector<Laps> laps = race({ours.run, peer ? peer->run : nullptr, limit.run}, rules);

  std::optional<double> ratio;
  std::printf(" %11.2f", median(laps[0]) * 1e6);
  if (peer) {
    ratio = speedup(laps[0], laps[1]);
    std::printf(" %11.2f %6.2fx", median(laps[1]) * 1e6, *ratio);
  } else {
    std::printf(" %11s %7s", "-", "-");
  }
  if (limit.run) std::printf("  %3.0f%% of %s", speedup(laps[0], laps[2]) * limit.runs * 100, limit.name);
  if (peer) ours.check_outputs(*peer);
  return ratio;
}

void print_mean(const std::string& name, const std::vector<double>& ratios) {
  double log_sum = 0;
  for (const double ratio : ratios) log_sum += std::log(ratio);
  const double mean = std::exp(log_sum / static_cast<double>(ratios.size()));
  std::printf("%-56s %23zu %6.2fx\n", name.c_str(), ratios.size(), mean);
}

}  // namespace

bool compare_operators(const std::vector<Case>& cases, size_t threads, const Options& options) {
  if (cases.empty()) return true;
  std::printf("\n%-56s %11s %11s %7s\n", "Operator", "Weebill us", "XNNPACK us", "Ratio");
  bool passed = true;
  std::map<std::string, std::vector<double>> family_ratios;
  std::vector<double> all_ratios;
  for (const Case& raced : cases) {
    std::printf("%-56s", raced.name.c_str());
    try {
      if (const auto ratio = race_case(raced, {options.seconds.value_or(kDefaultSeconds), threads})) {
        family_ratios[raced.name.substr(0, raced.name.find('/'))].push_back(*ratio);
        all_ratios.push_back(*ratio);
      }
    } catch (const std::exception& error) {
      std::printf("  FAILED: %s", error.what());
      passed = false;
    }
    std::printf("\n");
  }
  if (all_ratios.empty()) return passed;
  std::printf("\n%-56s %23s %7s\n", "Geometric mean", "Cases", "Ratio");
  for (const auto& [family, ratios] : family_ratios) print_mean(family, ratios);
  print_mean("all operators", all_ratios);
  return passed;
}

}  // namespace weebill::bench
