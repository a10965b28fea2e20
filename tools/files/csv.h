#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/files/file.h"

namespace weebill::tools {

using Row = std::vector<std::string>;

struct Line {
  /// From 1.
  size_t number;
  Row cells;

  /// Empty past the line's end.
  std::string cell(size_t column) const { return column < cells.size() ? cells[column] : ""; }
  /// `problem` completes "line 7 ...".
  BadFile error(const std::string& path, const std::string& problem) const {
    return {path, "line " + std::to_string(number) + " " + problem};
  }
};

/// A tab, a semicolon or a comma: the first of them that is on about as many lines as any.
char separator_of(std::string_view text);

/// Cells may be in quotes, and lose the spaces around them otherwise. Blank lines and empty cells at a line's end don't
/// count. People leave out the quotes around a name that holds the separator, so a stretch for which is_name() holds
/// stays one cell.
std::vector<Line> parse_csv(std::string_view text, char separator, const std::string& path,
                            const std::function<bool(const std::string&)>& is_name = nullptr);

/// A header's cell in lower case and without punctuation, so that "Class ID" and "class_id" are "classid".
std::string heading_of(std::string_view cell);

/// With commas, and the line's end.
std::string csv_line(const Row& row);

}  // namespace weebill::tools
