#include "tools/files/sample_list.h"

#include <filesystem>
#include <set>

#include "common/text.h"
#include "tools/files/unicode.h"

namespace weebill::tools {

namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

/// A relative path starts from the list's folder, or failing that from the current one. Windows writes backslashes.
fs::path locate(const std::string& cell, const fs::path& folder) {
  const std::string slashed = with_slashes(cell);
  for (const std::string& name : {cell, slashed, composed(slashed), decomposed(slashed)}) {
    if (is_file(folder / name)) return folder / name;
    if (is_file(name)) return name;
  }
  return folder / cell;
}

/// Each input's column. None if the header names no input.
std::vector<size_t> columns_by_header(const Line& header, std::span<const weebill_tensor> inputs,
                                      const std::string& path) {
  std::vector<size_t> columns;
  std::string missing;
  for (const weebill_tensor& input : inputs) {
    std::vector<size_t> found;
    for (const bool ignores_case : {false, true}) {
      const auto fold = [&](std::string_view name) { return ignores_case ? lower_case(name) : std::string(name); };
      for (size_t column = 0; column < header.cells.size(); ++column) {
        if (!header.cells[column].empty() &&
            is_one_of(fold(header.cells[column]), {fold(input.name), fold(input.alias)}))
          found.push_back(column);
      }
      if (!found.empty()) break;
    }
    if (found.size() > 1) throw BadFile(path, "its header names the input " + in_quotes(input.name) + " twice");
    found.empty() ? void(missing = in_quotes(input.name)) : columns.push_back(found[0]);
  }
  if (!columns.empty() && (!missing.empty() || std::set(columns.begin(), columns.end()).size() != columns.size()))
    throw BadFile(path, "its header names some inputs, and has no column for " + (missing.empty() ? "each" : missing));
  return columns;
}

}  // namespace

bool is_sample_name(const fs::path& path) {
  return is_one_of(lower_case(path.extension().string()), {".npy", ".npz", ".jpg", ".jpeg", ".jpe", ".jfif", ".png",
                                                           ".webp", ".bmp", ".gif", ".ppm", ".pgm", ".pnm"});
}

std::vector<Row> parse_sample_list(std::string_view text, const std::string& path,
                                   std::span<const weebill_tensor> inputs) {
  const fs::path folder = fs::path(path).parent_path();
  const std::vector<Line> lines = parse_csv(text, separator_of(text), path, [&](const std::string& name) {
    return is_sample_name(name) && is_file(locate(name, folder));
  });
  const auto file_columns = [&](const Line& line) {
    // A file of another name counts only without those, as a class or a heading may be named like one by chance.
    std::vector<size_t> columns;
    for (const bool is_by_name : {true, false}) {
      if (columns.size() >= inputs.size()) break;
      columns.clear();
      for (size_t column = 0; const std::string& cell : line.cells) {
        if (is_sample_name(cell) || (!is_by_name && is_file(locate(cell, folder)))) columns.push_back(column);
        ++column;
      }
    }
    return columns;
  };
  const auto first = std::ranges::find_if(lines, [&](const Line& line) { return !file_columns(line).empty(); });
  if (first == lines.end()) throw BadFile(path, "none of its lines names a photo, or a .npy or .npz file");

  std::vector<size_t> named;
  for (auto line = first; named.empty() && line != lines.begin();) {
    // Titles and notes may lie on either side of the header.
    if ((--line)->cells.size() >= inputs.size()) named = columns_by_header(*line, inputs, path);
  }
  const std::vector<size_t> usual = file_columns(*first);
  std::vector<Row> rows;
  for (const Line& line : std::span(first, lines.end())) {
    std::vector<size_t> columns = named.empty() ? file_columns(line) : named;
    if (named.empty() && columns.size() == 1 && lower_case(line.cells[columns[0]]).ends_with(".npz")) {
      columns.resize(inputs.size(), columns[0]);
    } else if (columns.size() != inputs.size()) {
      throw line.error(
          path,
          "has " + std::to_string(columns.size()) + " files, and the model takes " + std::to_string(inputs.size()) +
              (columns.size() > inputs.size() ? ". A header can name the column of " + in_quotes(inputs[0].name) : ""));
    } else if (named.empty() && usual.size() > 1 && columns != usual) {
      throw line.error(path, "has its files in other columns than line " + std::to_string(first->number));
    }
    Row& row = rows.emplace_back();
    for (const size_t column : columns) {
      const fs::path file = locate(line.cell(column), folder);
      if (!is_file(file)) throw line.error(path, "names " + in_quotes(line.cell(column)) + ", which is no file");
      row.push_back(file.string());
    }
  }
  return rows;
}

}  // namespace weebill::tools
