#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace weebill::tools {

/// A truth file, and what the options --truth-column, --truth-as and --truth-offset say of it.
struct TruthOptions {
  std::string path;
  std::string column;
  /// "numbers", "names", or nothing for whichever the cells are.
  std::string kind;
  int32_t offset = 0;
};

/// Reads the cells of a truth file as classes. Each is a number, to which --truth-offset is added, or a label.
class Classes {
 public:
  struct Cell {
    size_t line;
    std::string text;
  };

  /// `labels` may be empty. Cells must be composed().
  Classes(const std::vector<std::string>& labels, size_t count, const TruthOptions& options);

  const TruthOptions& options() const { return options_; }
  bool is_label(const std::string& text) const { return by_label_.contains(text); }
  /// Whether it is a label or a whole number, however large.
  bool may_be_class(const std::string& text) const;

  /// Of one column. Where labels are themselves numbers, the column must make sense in only one way.
  std::vector<size_t> read(const std::vector<Cell>& cells) const;

 private:
  std::optional<int64_t> whole_number(std::string text) const;
  std::optional<size_t> as_number(const Cell& cell) const;
  std::optional<size_t> as_label(const Cell& cell) const;
  [[noreturn]] void refuse(const Cell& cell, const std::string& problem) const;

  size_t count_;
  const TruthOptions& options_;
  std::map<std::string, std::set<size_t>> by_label_;
  /// By the first of a label's several names, by a synset's number, or by the number that a label spells.
  std::map<std::string, std::set<size_t>> by_short_label_;
};

}  // namespace weebill::tools
