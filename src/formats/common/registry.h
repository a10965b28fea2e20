// Finds an operator's translation by its domain, name and version.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "model/model.h"
#include "model/refusal.h"

namespace weebill::formats {

/// The versions of an operator that one translation is right for. Both ends count.
struct Versions {
  int64_t first = 0;
  int64_t last = INT64_MAX;

  bool contains(int64_t version) const { return version >= first && version <= last; }
};

constexpr Versions since(int64_t first) { return {.first = first}; }
constexpr Versions up_to(int64_t last) { return {.last = last}; }

struct Domain {
  std::string_view name;
  /// Where a whole domain has one version, those that are known. Outside them, any operator may mean something else.
  Versions known = {};
};

/// A Translation is a format's own row, which has at least a `type` and `versions`.
template <class Translation>
class Registry {
 public:
  struct Table {
    Domain domain;
    std::span<const Translation> rows;
  };

  Registry(std::initializer_list<Table> tables) {
    for (const Table& table : tables) {
      for (const Translation& row : table.rows)
        entries_.push_back({{table.domain.name, row.type}, table.domain.known, &row});
    }
    std::ranges::sort(entries_, {}, &Entry::key);
  }

  /// NULL if there is none.
  const Translation* find(std::string_view domain, std::string_view type, int64_t version) const {
    for (const Entry& entry : entries_of(domain, type)) {
      if (entry.known.contains(version) && entry.row->versions.contains(version)) return entry.row;
    }
    return nullptr;
  }

  /// Lists a node that has no translation, with its version if that is why.
  void note_if_missing(std::string_view domain, std::string_view type, int64_t version, std::string_view node_name,
                       MissingOperators& missing) const {
    if (find(domain, type, version) != nullptr) return;
    const std::string name = joined(domain, domain.empty() ? "" : ".", type);
    missing.add(entries_of(domain, type).empty() ? name : joined(name, " of version ", version), node_name);
  }

 private:
  using Key = std::pair<std::string_view, std::string_view>;

  struct Entry {
    Key key;
    Versions known;
    const Translation* row;
  };

  auto entries_of(std::string_view domain, std::string_view type) const {
    return std::span<const Entry>(std::ranges::lower_bound(entries_, Key(domain, type), {}, &Entry::key),
                                  std::ranges::upper_bound(entries_, Key(domain, type), {}, &Entry::key));
  }

  std::vector<Entry> entries_;
};

}  // namespace weebill::formats
