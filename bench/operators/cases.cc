#include "bench/operators/cases.h"

#include <utility>

namespace weebill::bench {
namespace {

std::vector<Case>& list() {
  static std::vector<Case> cases;
  return cases;
}

}  // namespace

Cases::Cases(const char* family, std::vector<Case> cases) {
  for (Case& added : cases) list().push_back({family + ("/" + added.name), std::move(added.prepare)});
}

const std::vector<Case>& all_cases() { return list(); }

}  // namespace weebill::bench
