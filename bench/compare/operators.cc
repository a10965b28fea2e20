#include "bench/compare/operators.h"

#include <regex.h>

#include <cmath>
#include <cstdio>
#include <memory>

#include "bench/support/limits.h"

namespace weebill::bench {
namespace {

/// The limit of the machine that a case asked to be judged by, if any.
struct Limit {
  std::function<void()> run;
  const char* name = nullptr;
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
  auto peer = std::make_unique<Workload>(Library::kXnnpack, threads);
  try {
    raced.prepare(*peer);
  } catch (const CallFailed& failure) {
    if (failure.status == xnn_status_unsupported_hardware) return nullptr;
    throw;
  }
  return peer;
}

}  // namespace

std::vector<Case> select_cases(const std::string& filter) {
  regex_t pattern;
  if (regcomp(&pattern, filter.c_str(), REG_EXTENDED | REG_NOSUB) != 0) {
    throw std::invalid_argument("the filter \"" + filter + "\" is not a regular expression");
  }
  std::vector<Case> cases = all_cases();
  std::erase_if(cases, [&](const Case& listed) { return regexec(&pattern, listed.name.c_str(), 0, nullptr, 0) != 0; });
  regfree(&pattern);
  if (cases.empty()) throw std::invalid_argument("no case matches \"" + filter + "\": --list names them");
  return cases;
}

CaseResult race_case(const Case& raced, const RaceRules& rules, Library subject) {
  Workload ours(subject, rules.threads);
  raced.prepare(ours);
  const std::unique_ptr<Workload> peer = prepare_peer(raced, rules.threads);
  const Limit limit = limit_of(ours);
  const std::vector<Laps> laps = race({ours.run, peer ? peer->run : nullptr, limit.run}, rules);

  CaseResult result;
  result.seconds = median(laps[0]);
  if (peer) {
    ours.check_outputs(*peer);
    result.peer_seconds = median(laps[1]);
    result.ratio = speedup(laps[0], laps[1]);
  }
  if (limit.run) {
    result.limit = limit.name;
    result.share = speedup(laps[0], laps[2]) * limit.runs;
  }
  return result;
}

OperatorRatios race_cases(const std::vector<Case>& cases, const RaceRules& rules, Library subject) {
  std::printf("%-60s %11s %11s %7s\n", "Operator", "Weebill us", "XNNPACK us", "Ratio");
  OperatorRatios ratios;
  for (const Case& raced : cases) {
    std::printf("%-60s", raced.name.c_str());
    try {
      const CaseResult result = race_case(raced, rules, subject);
      std::printf(" %11.2f", result.seconds * 1e6);
      if (result.peer_seconds) {
        std::printf(" %11.2f %6.2fx", *result.peer_seconds * 1e6, result.ratio);
        ratios.all.push_back(result.ratio);
        ratios.by_family[raced.name.substr(0, raced.name.find('/'))].push_back(result.ratio);
      } else {
        std::printf(" %11s %7s", "-", "-");
      }
      if (result.limit != nullptr) std::printf("  %3.0f%% of %s", result.share * 100, result.limit);
    } catch (const std::exception& error) {
      std::printf("  FAILED: %s", error.what());
      ++ratios.failures;
    }
    std::printf("\n");
  }
  return ratios;
}

double geometric_mean(const std::vector<double>& ratios) {
  double log_sum = 0;
  for (const double ratio : ratios) log_sum += std::log(ratio);
  return std::exp(log_sum / static_cast<double>(ratios.size()));
}

}  // namespace weebill::bench
