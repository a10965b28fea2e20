#include "tools/command/truth.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <optional>
#include <utility>

#include "tools/command/samples.h"
#include "tools/files/file.h"

namespace weebill::tools {

namespace {

namespace fs = std::filesystem;

std::optional<int64_t> to_class(const std::string& text, const std::vector<std::string>& labels, int64_t offset) {
  // A spreadsheet may write 5 as 5.0, and add columns after it.
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  if (end != text.c_str() && (*end == '\0' || *end == ',' || *end == ';') && std::abs(number) <= INT32_MAX &&
      number == std::floor(number))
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

/// A file's name, which may be empty, and a class. Either may hold commas or spaces, in quotes or not, so the line is
/// parted where a file's name ends.
Row as_pair(const Row& cells, const std::vector<std::string>& labels) {
  constexpr const char* kGaps = ",; ";
  const std::string& line = cells[0];
  if (cells.size() > 1) return cells;
  size_t gap = line.find_first_of(kGaps);
  while (gap != std::string::npos && !is_sample_name(line.substr(0, gap))) gap = line.find_first_of(kGaps, gap + 1);
  const size_t end = line.find_last_not_of(",; \"") + 1;
  if (gap == std::string::npos && (is_sample_name(line.substr(0, end)) || !to_class(line, labels, 0)))
    gap = std::min(line.find_first_of(",;"), line.rfind(' '));
  if (gap == std::string::npos) return {"", line};
  const size_t first = std::min(line.find_first_not_of(",; \"", gap), line.size());
  return {line.substr(0, gap), line.substr(first, std::max(end, first) - first)};
}

}  // namespace

std::vector<size_t> read_truth(const std::string& path, const std::string& folder,
                               const std::vector<std::string>& files, const std::vector<std::string>& labels,
                               size_t classes, int64_t offset) {
  std::map<fs::path, size_t> named;
  std::vector<size_t> in_order;
  for (bool is_first = true; const Row& cells : read_csv(path, 1)) {
    Row row = as_pair(cells, labels);
    if (row[0].empty() && row[1].empty()) continue;
    if (is_sample_name(row[1]) && !row[0].empty()) std::swap(row[0], row[1]);
    const std::optional<int64_t> number = to_class(row[1], labels, offset);
    if (std::exchange(is_first, false) && !number && !is_sample_name(row[0])) continue;  // A header.
    if (!number)
      throw BadFile(path, "in the line of " + cells[0] + ", the class \"" + row[1] +
                              "\" is not a number, or a name from --labels");
    if (*number < 0 || std::cmp_greater_equal(*number, classes))
      throw BadFile(path, "it has the class " + row[1] + ", and the model has " + std::to_string(classes));
    if (row[0].empty()) {
      in_order.push_back(*number);
    } else if (std::cmp_not_equal(named.emplace(fs::path(row[0]).lexically_normal(), *number).first->second, *number)) {
      throw BadFile(path, "it has two classes for " + row[0]);
    }
  }
  if (named.empty() && in_order.size() == files.size()) return in_order;
  if (!in_order.empty())
    throw BadFile(path, "it has " + std::to_string(in_order.size()) + " classes without a file's name, for " +
                            std::to_string(files.size()) + " files");
  for (const fs::path file : files) {
    const fs::path whole = fs::weakly_canonical(fs::absolute(file));
    const fs::path names[] = {file.lexically_relative(folder),
                              whole,
                              whole.lexically_relative(fs::weakly_canonical(fs::absolute(path)).parent_path()),
                              file.lexically_normal(),
                              file.filename(),
                              file.stem()};
    const auto* const name = std::ranges::find_if(names, [&](const fs::path& each) { return named.contains(each); });
    if (name == std::end(names)) throw BadFile(path, "it has no class for " + file.string());
    in_order.push_back(named[*name]);
  }
  return in_order;
}

}  // namespace weebill::tools
