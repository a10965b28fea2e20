#pragma once

#include <gtest/gtest.h>

#include <string>

#include "base/float_mode.h"
#include "dispatch/family.h"

namespace weebill::test {

/// Calls check(table) for each of the family's tables that this CPU can run.
template <class Table, class Check>
void for_each_variant(const Family<Table>& family, Check check) {
  for (const auto& variant : family.variants) {
    if (!can_use(variant.isa) || testing::Test::HasFatalFailure()) continue;
    SCOPED_TRACE(std::string(family.name) + " on " + isa_name(variant.isa));
    const KernelFloatMode mode;
    check(*variant.table);
  }
}

}  // namespace weebill::test
