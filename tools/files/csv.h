#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weebill::tools {

using Row = std::vector<std::string>;

/// Without any of `edges` at either end.
std::string_view trimmed(std::string_view text, std::string_view edges = " \t");

/// Cells may be in quotes, and lose the spaces around them otherwise. They are parted by whichever of a tab, a
/// semicolon and a comma makes `columns` of the most lines. Blank lines and empty cells at a line's end don't count.
std::vector<Row> read_csv(const std::string& path, size_t columns);

/// With commas, and the line's end.
std::string csv_line(const Row& row);

}  // namespace weebill::tools
