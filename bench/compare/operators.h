#pragma once

#include <cstddef>
#include <vector>

#include "bench/compare/options.h"
#include "bench/operators/cases.h"

namespace weebill::bench {

/// Prints each case's ratio, each family's geometric mean and that of all cases. False if a case failed.
bool compare_operators(const std::vector<Case>& cases, size_t threads, const Options& options);

}  // namespace weebill::bench
