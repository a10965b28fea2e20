#pragma once

#include <concepts>
#include <limits>
#include <span>
#include <vector>

#include "graph/graph.h"

namespace weebill {

/// What an op's name_fields() goes through, to turn its attributes into numbers or to fill them in from numbers.
class AttributeList {
 public:
  /// It takes the numbers from the fields.
  AttributeList() = default;
  /// It gives the fields these, and throws a Refusal at one that is out of range.
  explicit AttributeList(std::span<const double> given) : numbers_(given.begin(), given.end()), fills_(true) {}

  void operator()(const char* name, float& field);

  template <std::integral T>
  void operator()(const char* name, T& field) {
    constexpr int64_t kExact = int64_t{1} << 53;
    (*this)(name, field, std::max<int64_t>(std::numeric_limits<T>::min(), -kExact),
            static_cast<int64_t>(std::min<uint64_t>(std::numeric_limits<T>::max(), kExact)));
  }

  template <class T, class Bound>
  void operator()(const char* name, T& field, Bound lowest, Bound highest) {
    field = static_cast<T>(
        exchange_whole(name, static_cast<int64_t>(field), static_cast<int64_t>(lowest), static_cast<int64_t>(highest)));
  }

  void flag(const char* name, uint32_t& field, uint32_t bit) {
    if (exchange_whole(name, (field & bit) != 0 ? 1 : 0, 0, 1) != 0) field |= bit;
  }

  template <class Count, class Item>
  void list(const char* name, Count& count, Item (&items)[kMaxRank]) {
    (*this)(name, count, size_t{0}, kMaxRank);
    for (Item& item : std::span(items, count)) (*this)(name, item);
  }

  void graph(const char* name, uint32_t& field) {
    (*this)(name, field);
    graphs.push_back(field);
  }

  void added_later() { fewest_ = std::min(fewest_, next_); }

  /// After the fields, it drops the later ones that are 0, or refuses numbers that are left over.
  std::vector<double> finish();

  /// The nested graphs that the fields name.
  std::vector<uint32_t> graphs;
  /// Of each number that it took from the fields.
  std::vector<const char*> names;

 private:
  double exchange(const char* name, double own);
  int64_t exchange_whole(const char* name, int64_t own, int64_t lowest, int64_t highest);

  std::vector<double> numbers_;
  bool fills_ = false;
  size_t next_ = 0;
  size_t fewest_ = SIZE_MAX;
};

}  // namespace weebill
