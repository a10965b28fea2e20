#include "tools/files/labels.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <string_view>

#include "common/text.h"
#include "tools/files/csv.h"

namespace weebill::tools {

namespace {

/// ImageNet's, and the background that TensorFlow's models put before them.
constexpr size_t kImageNetClasses = 1000;

/// The most telling first.
constexpr std::string_view kNameHeadings[] = {"displayname", "classname", "labelname", "name",    "names",
                                              "label",       "labels",    "class",     "classes", "category"};

bool is_background(const std::string& label) {
  const std::string name = lower_case(label);
  return name.find("background") != std::string::npos || is_one_of(name, {"dummy", "???"});
}

bool is_name_heading(const std::string& cell) { return std::ranges::count(kNameHeadings, heading_of(cell)) != 0; }

/// A spreadsheet puts quotes around a name that holds a comma.
Row read_lines(std::string_view text, const std::string& path) {
  Row labels;
  while (!(text = trimmed(text, " \t\r\n")).empty()) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = trimmed(text.substr(0, end));
    const bool is_quoted = line.starts_with('"') && line.ends_with('"') && std::ranges::count(line, '"') % 2 == 0;
    const std::vector<Line> parsed = parse_csv(is_quoted ? line : "", '\t', path);
    labels.emplace_back(parsed.empty() ? line : std::string_view(parsed[0].cells[0]));
    text.remove_prefix(end);
  }
  return labels;
}

/// A spreadsheet may write 5 as 5.0.
std::optional<size_t> to_index(std::string_view cell) {
  cell = trimmed(cell);
  const size_t point = std::min(cell.find_first_of(".,"), cell.size());
  if (cell.find_first_not_of('0', point + 1) != std::string_view::npos) return std::nullopt;
  return to_number<size_t>(cell.substr(0, point));
}

/// Nothing unless the line at `start` is a header, with a column of names beside one of numbers.
Row read_table(std::string_view text, size_t start, const std::string& path) {
  const auto lines_above = static_cast<size_t>(std::ranges::count(text.substr(0, start), '\n'));
  text.remove_prefix(start);
  const std::string_view first_line = text.substr(0, text.find_first_of("\r\n"));
  if (std::ranges::count(first_line, '"') % 2 != 0) return {};
  const char separator = separator_of(first_line);
  const std::vector<Line> first = parse_csv(first_line, separator, path);
  if (first.empty() || first[0].cells.size() < 2) return {};
  Row headings;
  std::ranges::transform(first[0].cells, std::back_inserter(headings), heading_of);
  const auto* const name_heading = std::ranges::find_first_of(kNameHeadings, headings);
  if (name_heading == std::end(kNameHeadings)) return {};
  const size_t name_column = std::ranges::find(headings, *name_heading) - headings.begin();

  const std::vector<Line> lines = parse_csv(std::string(lines_above, '\n').append(text), separator, path);
  Row labels;
  for (size_t column = 0; column < headings.size() && lines.size() > 1; ++column) {
    const bool numbers_classes = is_name_heading(headings[column]) ||
                                 is_one_of(headings[column], {"index", "idx", "id", "number", "classid", "classindex",
                                                              "classidx", "labelid", "labelindex"}) ||
                                 (headings[column].empty() && headings.size() == 2);
    if (column == name_column || !numbers_classes || !to_index(lines[1].cell(column))) continue;
    std::map<size_t, std::string> names;
    for (const Line& line : std::span(lines).subspan(1)) {
      if (line.cells.size() > headings.size()) throw line.error(path, "has more cells than the header");
      const std::optional<size_t> number = to_index(line.cell(column));
      if (!number || !names.emplace(*number, line.cell(name_column)).second)
        throw line.error(path, "has no number of its own under " + in_quotes(first[0].cells[column]));
    }
    Row ordered;
    for (size_t next = names.contains(0) ? 0 : 1; const auto& [number, name] : names) {
      if (number != next++) throw BadFile(path, "it has no label for the class " + std::to_string(next - 1));
      ordered.push_back(name);
    }
    if (!labels.empty() && labels != ordered) throw BadFile(path, "two of its columns number the classes differently");
    if (std::ranges::all_of(ordered, &std::string::empty)) throw BadFile(path, "its column of names is empty");
    labels = ordered;
  }
  return labels;
}

/// Titles may lie above its header.
Row find_table(std::string_view text, const std::string& path) {
  constexpr size_t kMostTitles = 16;
  for (size_t titles = 0, start = 0; titles <= kMostTitles; ++titles) {
    start = text.find_first_not_of(" \r\n", start);
    if (start == std::string_view::npos) break;
    if (Row labels = read_table(text, start, path); !labels.empty()) return labels;
    start = text.find_first_of("\r\n", start);
  }
  return {};
}

}  // namespace

std::vector<std::string> parse_labels(std::string_view text, const std::string& path, size_t classes,
                                      bool lacks_background) {
  Row labels = find_table(text, path);
  if (labels.empty()) {
    labels = read_lines(text, path);
    const bool has_heading = !labels.empty() && is_name_heading(labels[0]);
    if (has_heading && labels.size() == classes && !lacks_background) {
      throw BadFile(path,
                    "its first line, " + in_quotes(labels[0]) +
                        ", may be a heading, and a label is then missing. If it is a class, put a heading above it");
    }
    if (has_heading) labels.erase(labels.begin());
  }
  const std::string counts = "it has " + std::to_string(labels.size()) + " labels, and the network has " +
                             std::to_string(classes) + " classes";
  // A list that has lost a line must not pass for one with or without a background.
  const bool has_background = !labels.empty() && is_background(labels[0]);
  const bool may_lack_background = !labels.empty() && !has_background && labels.size() + 1 == classes;
  if (lacks_background || (may_lack_background && labels.size() == kImageNetClasses)) {
    labels.insert(labels.begin(), "background");
  } else if (may_lack_background) {
    throw BadFile(path, counts + ". If it leaves out a first class of background, give --background");
  } else if (has_background && labels.size() == classes + 1) {
    labels.erase(labels.begin());
  } else if (has_background && classes == kImageNetClasses && labels.size() == classes) {
    throw BadFile(path, "it has a background and only 999 other labels, so ImageNet's list has lost a line");
  }
  if (labels.size() != classes) throw BadFile(path, counts + (lacks_background ? ", with the background" : ""));
  return labels;
}

std::vector<std::string> load_labels(const std::string& path, size_t classes, bool lacks_background) {
  return parse_labels(read_text(path), path, classes, lacks_background);
}

std::vector<Guess> best_classes(std::span<const double> scores, size_t count) {
  if (scores.empty()) return {};
  if (std::ranges::any_of(scores, [](double score) { return std::isnan(score); }))
    throw std::runtime_error("a class's score is NaN");
  // Rounding to 8 bits loses the many small probabilities, so their sum may fall well short of 1.
  const auto [lowest, highest] = std::ranges::minmax(scores);
  const bool are_probabilities =
      lowest >= 0 && highest <= 1 && std::accumulate(scores.begin(), scores.end(), 0.0) < 1.25;
  std::vector<Guess> guesses;
  double total = 0;
  for (const double score : scores) {
    guesses.push_back({guesses.size(), are_probabilities ? score : score == highest ? 1 : std::exp(score - highest)});
    total += guesses.back().probability;
  }
  std::ranges::sort(guesses, {}, [&](const Guess& guess) { return std::pair(-scores[guess.index], guess.index); });
  guesses.resize(std::min(count, guesses.size()));
  for (Guess& guess : guesses) guess.probability /= are_probabilities ? 1 : total;
  return guesses;
}

}  // namespace weebill::tools
