#include "tools/files/csv.h"

#include <algorithm>
#include <array>
#include <utility>

#include "common/text.h"

namespace weebill::tools {

namespace {

constexpr size_t kMostSeparatorsInName = 24;

size_t count_line_ends(std::string_view text) {
  size_t count = 0;
  for (size_t index = 0; index < text.size(); ++index)
    count += text[index] == '\r' || (text[index] == '\n' && (index == 0 || text[index - 1] != '\r')) ? 1 : 0;
  return count;
}

/// Takes a cell off the front of `text`, and leaves what ends it. Gives nothing if a quotation is never closed.
std::optional<std::string> take_cell(std::string_view& text, char separator,
                                     const std::function<bool(const std::string&)>& is_name) {
  text.remove_prefix(std::min(text.find_first_not_of(separator == '\t' ? " " : " \t"), text.size()));
  const bool is_quoted = text.starts_with('"');
  std::string cell;
  while (text.starts_with('"')) {
    const size_t end = text.find('"', 1);
    if (end == std::string_view::npos) return std::nullopt;
    cell.append(text.substr(1, end - 1)).append(text.substr(end + 1).starts_with('"') ? 1 : 0, '"');
    text.remove_prefix(end + 1);
  }
  const auto end_from = [&](size_t start) {
    return std::min(text.find_first_of(std::string{separator, '\r', '\n'}, start), text.size());
  };
  size_t end = end_from(0);
  for (size_t further = end, count = 0;
       is_name && !is_quoted && count < kMostSeparatorsInName && text.substr(further).starts_with(separator); ++count) {
    further = end_from(further + 1);
    if (is_name(std::string(trimmed(text.substr(0, further), " ")))) end = further;
  }
  return cell.append(trimmed(std::exchange(text, text.substr(end)).substr(0, end)));
}

}  // namespace

char separator_of(std::string_view text) {
  constexpr std::string_view kSeparators = "\t;,";
  std::array<size_t, kSeparators.size()> lines_with = {};
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size() - 1) + 1;
    std::string unquoted;
    for (bool is_quoted = false; const char letter : trimmed(text.substr(0, end), " \t\r\n")) {
      if (letter == '"') is_quoted = !is_quoted;
      if (!is_quoted) unquoted += letter;
    }
    for (size_t index = 0; index < kSeparators.size(); ++index)
      lines_with[index] += unquoted.find(kSeparators[index]) != std::string::npos ? 1 : 0;
    text.remove_prefix(end);
  }
  // Names and titles hold commas far more often than they hold the others.
  const size_t most = std::ranges::max(lines_with);
  for (size_t index = 0; index < kSeparators.size(); ++index) {
    if (most != 0 && 4 * lines_with[index] >= 3 * most) return kSeparators[index];
  }
  return ',';
}

std::vector<Line> parse_csv(std::string_view text, char separator, const std::string& path,
                            const std::function<bool(const std::string&)>& is_name) {
  std::vector<Line> lines;
  for (size_t number = 1; !text.empty();) {
    const std::string_view start = text;
    Line line = {number, {}};
    for (bool has_more = true; has_more; text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1)) {
      const std::optional<std::string> cell = take_cell(text, separator, is_name);
      if (!cell) throw line.error(path, "has a quotation mark that is never closed");
      line.cells.push_back(*cell);
      has_more = text.starts_with(separator);
    }
    number += count_line_ends(start.substr(0, start.size() - text.size()));
    while (!line.cells.empty() && line.cells.back().empty()) line.cells.pop_back();
    if (!line.cells.empty()) lines.push_back(std::move(line));
  }
  return lines;
}

std::string heading_of(std::string_view cell) {
  std::string heading = lower_case(cell);
  std::erase_if(heading, [](char letter) { return std::string_view(" _-.:#").find(letter) != std::string_view::npos; });
  return heading;
}

std::string csv_line(const Row& row) {
  std::string line;
  for (const std::string& cell : row) {
    const bool is_plain = cell.find_first_of(",;\t\"\r\n") == std::string::npos && trimmed(cell) == cell;
    line += is_plain ? "" : "\"";
    for (const char letter : cell) line.append(letter == '"' ? 2 : 1, letter);
    line += is_plain ? "," : "\",";
  }
  line.back() = '\n';
  return line;
}

}  // namespace weebill::tools
