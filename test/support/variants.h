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

/// A family of one table, which an operator that is given it must use.
template <class Table>
class OnlyTable {
 public:
  explicit OnlyTable(const Table& table) : variant_{Isa::kScalar, &table} {}
  OnlyTable(const OnlyTable&) = delete;
  OnlyTable& operator=(const OnlyTable&) = delete;

  const Family<Table>* family() const { return &family_; }

 private:
  Family<Table>::Variant variant_;
  Family<Table> family_{"", {&variant_, 1}};
};

}  // namespace weebill::test
