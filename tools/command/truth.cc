#include "tools/command/truth.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "tools/command/samples.h"
#include "tools/files/file.h"

namespace weebill::tools {

namespace {

namespace fs = std::filesystem;

std::optional<int64_t> to_class(const std::string& text, const std::vector<std::string>& labels, int64_t offset) {
  // A spreadsheet may write 5 as 5.0.
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  if (end != text.c_str() && *end == '\0' && std::abs(number) <= INT32_MAX && number == std::floor(number))
    return static_cast<int64_t>(number) + offset;
  auto found = std::ranges::find(labels, text);
  // The first of several names will do, and so will a synset's number.
  if (found == labels.end())
    found = std::ranges::find_if(labels, [&](const std::string& label) { return label.starts_with(text + ","); });
  if (found == labels.end() && text.size() > 1 && std::isdigit(static_cast<unsigned char>(text[1])) != 0) {
    found = std::ranges::find_if(labels, [&](const std::string& label) { return label.starts_with(text + " "); });
  }
  return found == labels.end() ? std::nullopt : std::optional<int64_t>(found - labels.begin());
}

/// What a truth file may call a sample, from the most telling name to the least.
using Names = std::array<fs::path, 6>;

Names names_of(const fs::path& file, const fs::path& folder, const fs::path& truth_folder) {
  const fs::path whole = fs::weakly_canonical(fs::absolute(file));
  return {file.lexically_relative(folder), whole,           whole.lexically_relative(truth_folder),
          file.lexically_normal(),         file.filename(), file.stem()};
}

std::string stripped(std::string_view text) { return std::string(trimmed(text, ",; \"")); }

/// For each name, what the rest of its lines say.
using Named = std::map<fs::path, std::vector<std::string>>;

/// Names and classes may hold commas or spaces, in quotes or not. So a line is parted at the longest of `names` that
/// is on its `side`, which is 0 for the start and 1 for the end.
Named find_named(const std::vector<Row>& rows, const std::set<fs::path>& names, size_t side) {
  using Parts = std::array<std::string_view, 2>;
  Named named;
  for (const Row& cells : rows) {
    const std::string_view line = cells[0];
    std::vector<Parts> ways;
    if (cells.size() > 1) ways.push_back({cells[0], cells[1]});
    for (size_t gap = 0; cells.size() == 1 && (gap = line.find_first_of(",; ", gap + 1)) != std::string::npos;)
      ways.push_back({line.substr(0, gap), line.substr(gap)});
    if (side == 0) std::ranges::reverse(ways);
    const auto name_in = [&](const Parts& parts) { return fs::path(stripped(parts[side])).lexically_normal(); };
    const auto found = std::ranges::find_if(
        ways, [&](const Parts& parts) { return parts[side].size() <= PATH_MAX && names.contains(name_in(parts)); });
    if (found != ways.end()) named[name_in(*found)].push_back(stripped((*found)[1 - side]));
  }
  return named;
}

}  // namespace

std::vector<size_t> read_truth(const std::string& path, const std::string& folder,
                               const std::vector<std::string>& files, const std::vector<std::string>& labels,
                               size_t classes, int64_t offset) {
  const auto class_of = [&](const std::string& text, const std::string& where) {
    const std::optional<int64_t> number = to_class(text, labels, offset);
    if (!number) throw BadFile(path, where + ", the class \"" + text + "\" is not a number, or a name from --labels");
    if (*number < 0 || std::cmp_greater_equal(*number, classes))
      throw BadFile(path, "it has the class " + text + ", and the model has " + std::to_string(classes));
    return static_cast<size_t>(*number);
  };
  const std::vector<Row> rows = read_csv(path, 1);
  const fs::path truth_folder = fs::weakly_canonical(fs::absolute(path)).parent_path();
  std::map<std::string, Names> names_of_file;
  std::set<fs::path> all_names;
  for (const std::string& file : files) {
    const Names& names = names_of_file[file] = names_of(file, folder, truth_folder);
    all_names.insert(names.begin(), names.end());
  }
  const Named first = find_named(rows, all_names, 0);
  const Named last = find_named(rows, all_names, 1);
  const Named& named = last.size() > first.size() ? last : first;

  std::vector<size_t> result;
  if (named.empty()) {
    for (const Row& cells : rows) {
      const std::string text = stripped(cells[0]);
      const bool is_heading = result.empty() && &cells != &rows.back() && !to_class(text, labels, 0);
      if (!text.empty() && !is_heading) result.push_back(class_of(text, "in a line that names no sample"));
    }
    if (result.size() == files.size()) return result;
    throw BadFile(path, "it has " + std::to_string(result.size()) + " classes without a file's name, for " +
                            std::to_string(files.size()) + " files");
  }
  std::map<fs::path, size_t> given;
  for (const auto& [name, texts] : named) {
    for (const std::string& text : texts) {
      // A spreadsheet may have more columns.
      const std::string cell = to_class(text, labels, 0) ? text : text.substr(0, text.find_first_of(",;"));
      const size_t number = class_of(cell, "for " + name.string());
      if (given.emplace(name, number).first->second != number)
        throw BadFile(path, "it has two classes for " + name.string());
    }
  }
  for (const std::string& file : files) {
    const Names& names = names_of_file.at(file);
    const auto* const name = std::ranges::find_if(names, [&](const fs::path& each) { return given.contains(each); });
    if (name == names.end()) throw BadFile(path, "it has no class for " + file);
    result.push_back(given[*name]);
  }
  return result;
}

}  // namespace weebill::tools
