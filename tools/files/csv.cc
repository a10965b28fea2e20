#include "tools/files/csv.h"

#include <algorithm>
#include <utility>

#include "tools/files/file.h"

namespace weebill::tools {

namespace {

/// Takes a cell off the front of `text`, and leaves what ends it.
std::string take_cell(std::string_view& text, char separator, const std::string& path) {
  std::string cell;
  const size_t start = text.find_first_not_of(' ');
  for (size_t quote = start; quote < text.size() && text[quote] == '"'; quote = 0) {
    const size_t end = text.find('"', quote + 1);
    if (end == std::string_view::npos) throw BadFile(path, "it has a quotation mark that is never closed");
    cell.append(text.substr(quote + 1, end - quote - 1)).append(text.substr(end + 1).starts_with('"') ? 1 : 0, '"');
    text.remove_prefix(end + 1);
  }
  const size_t end = std::min(text.find_first_of(std::string{separator, '\r', '\n'}), text.size());
  return cell.append(trimmed(std::exchange(text, text.substr(end)).substr(0, end)));
}

/// Empty only at the end of the text.
Row take_row(std::string_view& text, char separator, const std::string& path) {
  Row row;
  while (row.empty() && !text.empty()) {
    for (bool has_more = true; has_more; text.remove_prefix(text.empty() ? 0 : 1)) {
      row.push_back(take_cell(text, separator, path));
      has_more = text.starts_with(separator);
    }
    while (!row.empty() && row.back().empty()) row.pop_back();
  }
  return row;
}

}  // namespace

std::string_view trimmed(std::string_view text, std::string_view edges) {
  text.remove_prefix(std::min(text.find_first_not_of(edges), text.size()));
  return text.substr(0, text.find_last_not_of(edges) + 1);
}

std::vector<Row> read_csv(const std::string& path, size_t columns) {
  const std::string contents = read_text(path);
  const auto rows_by = [&](char separator) {
    std::vector<Row> rows;
    std::string_view text = contents;
    for (Row row; !(row = take_row(text, separator, path)).empty();) rows.push_back(row);
    return rows;
  };
  // With one column, a comma is part of a name.
  if (columns == 1) return rows_by('\t');
  const auto fitting = [&](const std::vector<Row>& rows) {
    return std::ranges::count_if(rows, [&](const Row& row) { return row.size() == columns; });
  };
  return std::ranges::max({rows_by(','), rows_by(';'), rows_by('\t')}, {}, fitting);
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
