// A kernel family is one constant table per instruction set. Dispatch, tests and benchmarks all walk the same list.
#pragma once

#include <span>

#include "dispatch/cpu.h"

namespace weebill {

template <class Table>
struct Family {
  struct Variant {
    Isa isa;
    const Table* table;
  };

  const char* name;
  /// Best first. The last is scalar.
  std::span<const Variant> variants;

  const Table& best() const {
    const Variant* variant = variants.data();
    while (!can_use(variant->isa)) ++variant;
    return *variant->table;
  }

  /// For tables with gaps: the first pick(table) that is not NULL among the sets in use, or NULL.
  template <class Pick>
  auto best(Pick pick) const -> decltype(pick(*variants[0].table)) {
    for (const Variant& variant : variants) {
      if (const auto kernel = pick(*variant.table); kernel != nullptr && can_use(variant.isa)) return kernel;
    }
    return nullptr;
  }
};

}  // namespace weebill
