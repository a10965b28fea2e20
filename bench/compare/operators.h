#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bench/operators/cases.h"
#include "bench/support/race.h"

namespace weebill::bench {

struct CaseResult {
  double seconds = 0;
  /// Empty if XNNPACK can't run the case on this CPU.
  std::optional<double> peer_seconds;
  double ratio = 0;
  /// The limit of the machine that the case asked to be judged by, or NULL, and the share of it reached.
  const char* limit = nullptr;
  double share = 0;
};

/// The cases with a match for the regular expression in their names. Throws if there is none.
std::vector<Case> select_cases(const std::string& filter);

/// Throws if a call fails or the outputs differ.
CaseResult race_case(const Case& raced, const RaceRules& rules, Library subject);

struct OperatorRatios {
  std::vector<double> all;
  std::map<std::string, std::vector<double>> by_family;
  size_t failures = 0;
};

/// Prints a line for each case.
OperatorRatios race_cases(const std::vector<Case>& cases, const RaceRules& rules, Library subject);

double geometric_mean(const std::vector<double>& ratios);

}  // namespace weebill::bench
