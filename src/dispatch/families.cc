// Each family's list has a section of its own, as its tables and kernels do, so a link drops those that no one calls.
#include "dispatch/families.h"

#include <array>
#include <iterator>

namespace weebill {
namespace amalgam {

/// One set's tables. Only the compiler reads this, so those of a set that isn't built need not exist.
struct Tables {
#define WEEBILL_MEMBER(Name, Table, ...) const Table* of##Name;
  WEEBILL_FAMILIES(WEEBILL_MEMBER)
};

#define WEEBILL_DECLARE_TABLE(Name, Type, ...) extern const Type k##Name##Table;
#define WEEBILL_ADDRESS(Name, ...) &k##Name##Table,
#define WEEBILL_DECLARE_UNIT(Id, name, ...)                                 \
  namespace name {                                                          \
  WEEBILL_FAMILIES(WEEBILL_DECLARE_TABLE)                                   \
  consteval Tables tables() { return {WEEBILL_FAMILIES(WEEBILL_ADDRESS)}; } \
  }
WEEBILL_ISAS(WEEBILL_DECLARE_UNIT)  // NOLINT(misc-use-internal-linkage): tables() is never emitted.

namespace {

struct SetList {
  Isa isas[std::size(kIsaRows)];
  size_t count;
};

/// The sets in this build that have a column's families, best first.
consteval SetList sets_with(Column column) {
  SetList sets{};
  for (size_t row = std::size(kIsaRows); row-- > 0;) {
    const auto isa = static_cast<Isa>(row);
    if ((WEEBILL_BUILT_ISAS >> row & 1) != 0 && has_kernels(isa, column)) sets.isas[sets.count++] = isa;
  }
  return sets;
}

template <class Table, size_t Count>
consteval auto list_variants(const SetList& sets, const Table* Tables::* member) {
#define WEEBILL_TABLES(Id, name, ...) name::tables(),
  const Tables tables[] = {WEEBILL_ISAS(WEEBILL_TABLES)};
  std::array<typename Family<Table>::Variant, Count> variants{};
  for (size_t i = 0; i < Count; ++i) variants[i] = {sets.isas[i], tables[static_cast<size_t>(sets.isas[i])].*member};
  return variants;
}

#define WEEBILL_LIST_VARIANTS(Name, Table, column, ...) \
  constexpr auto k##Name##Variants =                    \
      list_variants<Table, sets_with(Column::column).count>(sets_with(Column::column), &Tables::of##Name);
WEEBILL_FAMILIES(WEEBILL_LIST_VARIANTS)

}  // namespace
}  // namespace amalgam

#define WEEBILL_DEFINE_FAMILY(Name, Table, ...) \
  constinit const Family<Table> families::k##Name = {#Name, amalgam::k##Name##Variants};
WEEBILL_FAMILIES(WEEBILL_DEFINE_FAMILY)

}  // namespace weebill
