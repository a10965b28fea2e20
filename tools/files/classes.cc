#include "tools/files/classes.h"

#include <cmath>
#include <utility>

#include "common/text.h"
#include "tools/files/file.h"
#include "tools/files/unicode.h"

namespace weebill::tools {

Classes::Classes(const std::vector<std::string>& labels, size_t count, const TruthOptions& options)
    : count_(count), options_(options) {
  for (size_t index = 0; const std::string& spelling : labels) {
    const std::string label = composed(spelling);
    by_label_[label].insert(index);
    if (const std::optional<int64_t> number = whole_number(label))
      by_short_label_[std::to_string(*number)].insert(index);
    if (label.find(',') != std::string::npos) by_short_label_[label.substr(0, label.find(','))].insert(index);
    const std::string first_word = label.substr(0, label.find(' '));
    if (first_word.size() > 1 && !whole_number(first_word) && to_number<uint64_t>(first_word.substr(1)))
      by_short_label_[first_word].insert(index);
    ++index;
  }
}

/// A spreadsheet may write 5 as 5.0 or as 5,0. But 1.000 may be a thousand.
std::optional<int64_t> Classes::whole_number(std::string text) const {
  std::ranges::replace(text, ',', '.');
  const std::optional<double> number = to_number<double>(std::string_view(text).substr(text.starts_with('+') ? 1 : 0));
  if (!number || !(std::abs(*number) <= INT32_MAX) || *number != std::floor(*number)) return std::nullopt;
  if (text.ends_with(".000") && *number > 0 && *number * 1000 + options_.offset < static_cast<double>(count_))
    return std::nullopt;
  return static_cast<int64_t>(*number);
}

bool Classes::may_be_class(const std::string& text) const {
  return is_label(text) || by_short_label_.contains(text) || whole_number(text);
}

void Classes::refuse(const Cell& cell, const std::string& problem) const {
  throw BadFile(options_.path, "in line " + std::to_string(cell.line) + ", " + problem);
}

std::optional<size_t> Classes::as_number(const Cell& cell) const {
  const std::optional<int64_t> number = whole_number(cell.text);
  if (!number || options_.kind == "names") return std::nullopt;
  const int64_t index = *number + options_.offset;
  return index >= 0 && std::cmp_less(index, count_) ? std::optional<size_t>(index) : std::nullopt;
}

std::optional<size_t> Classes::as_label(const Cell& cell) const {
  const std::optional<int64_t> number = whole_number(cell.text);
  if (options_.kind == "numbers" || (number && options_.kind.empty() && options_.offset != 0)) return std::nullopt;
  const auto& labels = is_label(cell.text) ? by_label_ : by_short_label_;
  const auto found = labels.find(number && !is_label(cell.text) ? std::to_string(*number) : cell.text);
  if (found == labels.end()) return std::nullopt;
  const std::set<size_t>& indices = found->second;
  if (indices.size() > 1) {
    refuse(cell, in_quotes(cell.text) + " is the label of both class " + std::to_string(*indices.begin()) +
                     " and class " + std::to_string(*indices.rbegin()));
  }
  return *indices.begin();
}

std::vector<size_t> Classes::read(const std::vector<Cell>& cells) const {
  std::vector<size_t> numbers_first;
  std::vector<size_t> labels_first;
  bool are_numbers = true;
  bool are_labels = true;
  for (const Cell& cell : cells) {
    const std::optional<size_t> number = as_number(cell);
    const std::optional<size_t> label = as_label(cell);
    if (cell.text.empty()) refuse(cell, "the class is missing");
    if (!number && !label) {
      refuse(cell,
             whole_number(cell.text) && options_.kind != "names"
                 ? "it has the class " + cell.text + ", and the model has " + std::to_string(count_)
             : options_.kind.empty()
                 ? "the class " + in_quotes(cell.text) + " is not a number of one meaning, or a name from --labels"
                 : "the class " + in_quotes(cell.text) + " is not one of the " + options_.kind);
    }
    numbers_first.push_back(number ? *number : *label);
    labels_first.push_back(label ? *label : *number);
    are_numbers &= number.has_value();
    are_labels &= label.has_value();
  }
  const size_t first = std::ranges::mismatch(numbers_first, labels_first).in1 - numbers_first.begin();
  if (first < cells.size() && are_numbers == are_labels) {
    refuse(cells[first], in_quotes(cells[first].text) +
                             " is ambiguous: it is a class's number, and the label of class " +
                             std::to_string(labels_first[first]) + ". Give --truth-as numbers or --truth-as names");
  }
  return are_labels ? labels_first : numbers_first;
}

}  // namespace weebill::tools
