#include "tools/files/truth.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <span>
#include <tuple>

#include "common/text.h"
#include "tools/files/csv.h"
#include "tools/files/sample_list.h"
#include "tools/files/unicode.h"

namespace weebill::tools {

namespace {

namespace fs = std::filesystem;

bool is_class_heading(const std::string& cell) {
  std::string heading = heading_of(cell);
  if (heading.starts_with("true")) heading.erase(0, 4);
  return std::ranges::any_of(
      std::array{"class", "label", "target", "category", "truth", "groundtruth", "gt", "ytrue", "synset", "wnid"},
      [&](std::string_view word) {
        return heading.starts_with(word) &&
               is_one_of(heading.substr(word.size()), {"", "s", "es", "id", "idx", "index", "name", "number"});
      });
}

bool is_file_heading(const std::string& cell) {
  return is_one_of(heading_of(cell), {"file", "filename", "filepath", "path", "image", "imagename", "imagepath",
                                      "imageid", "photo", "sample"});
}

/// pandas gives its index no heading, and this one when it has read the file back.
bool is_index_heading(const std::string& cell) {
  return is_one_of(heading_of(cell), {"", "unnamed0", "id", "idx", "index", "row", "no"});
}

/// What a truth file may call the samples.
class SampleNames {
 public:
  struct Match {
    /// Lower for a name that tells more.
    size_t rank;
    std::vector<size_t> samples;
  };
  static constexpr size_t kRankOfStem = 6;

  SampleNames(const std::string& folder, const std::vector<std::string>& files, const std::string& truth_path) {
    const fs::path truth_folder = fs::absolute(truth_path).lexically_normal().parent_path();
    for (size_t sample = 0; sample < files.size(); ++sample) {
      const fs::path file = files[sample];
      const fs::path whole = fs::absolute(file).lexically_normal();
      const fs::path names[kRankOfStem + 1] = {file.lexically_relative(folder),
                                               whole,
                                               fs::weakly_canonical(whole),
                                               whole.lexically_relative(truth_folder),
                                               file.lexically_normal(),
                                               file.filename(),
                                               file.stem()};
      for (size_t rank = 0; rank <= kRankOfStem; ++rank) {
        Match& match = matches_.try_emplace(composed(names[rank].generic_string()), Match{rank, {}}).first->second;
        if (rank < match.rank) match = {rank, {}};
        if (rank == match.rank) match.samples.push_back(sample);
      }
    }
  }

  const Match* find(const std::string& cell) const {
    constexpr size_t kLongestPath = 4096;
    auto found = matches_.find(cell);
    if (found == matches_.end() && cell.size() <= kLongestPath && cell.find_first_of("/\\") != std::string::npos)
      found = matches_.find(fs::path(with_slashes(cell)).lexically_normal().generic_string());
    return found == matches_.end() ? nullptr : &found->second;
  }

 private:
  std::map<std::string, Match> matches_;
};

/// Whether they differ only in a number, by which the second comes first: as "a10" and "a2".
bool are_out_of_numeric_order(std::string_view first, std::string_view second) {
  constexpr std::string_view kDigits = "0123456789";
  const size_t common = std::ranges::mismatch(first, second).in1 - first.begin();
  const size_t start = first.substr(0, common).find_last_not_of(kDigits) + 1;
  const size_t first_end = std::min(first.find_first_not_of(kDigits, start), first.size());
  const size_t second_end = std::min(second.find_first_not_of(kDigits, start), second.size());
  const auto first_number = to_number<uint64_t>(first.substr(start, first_end - start));
  const auto second_number = to_number<uint64_t>(second.substr(start, second_end - start));
  return first_number && second_number && *first_number > *second_number &&
         first.substr(first_end) == second.substr(second_end);
}

class TruthFile {
 public:
  TruthFile(const std::string& folder, const std::vector<std::string>& files, const Classes& classes)
      : path_(classes.options().path),
        wanted_column_(classes.options().column),
        files_(files),
        classes_(classes),
        names_(folder, files, path_) {}

  std::vector<size_t> read(std::string_view text) const {
    const auto parse = [&](char separator) {
      return parse_csv(text, separator, path_, [&](const std::string& cell) {
        return names_.find(cell) != nullptr || classes_.is_label(cell);
      });
    };
    const auto names_sample = [&](const Line& line) {
      return line.cells.size() > 1 &&
             std::ranges::any_of(line.cells, [&](const std::string& cell) { return names_.find(cell) != nullptr; });
    };
    const std::vector<Line> lines = parse(separator_of(text));
    if (const auto first = std::ranges::find_if(lines, names_sample); first != lines.end())
      return read_named({first, lines.end()}, find_header({lines.begin(), first}));

    // Caffe's lists are parted by spaces. So are a title's words, which a header must not be taken for.
    std::vector<Line> spaced = parse(' ');
    const auto first = std::ranges::find_if(spaced, names_sample);
    if (first == spaced.end()) return read_in_order(lines);
    const auto titles = std::ranges::remove_if(
        spaced.begin(), first, [&](const Line& line) { return line.cells.size() != first->cells.size(); });
    return read_named({first, spaced.end()}, find_header({spaced.begin(), titles.begin()}));
  }

 private:
  using Lines = std::span<const Line>;

  bool heads_classes(const std::string& cell) const {
    return wanted_column_.empty() ? is_class_heading(cell) : cell == wanted_column_;
  }

  /// Among titles, and the lines of samples that are absent. It has no cells if there is none.
  Line find_header(Lines lines) const {
    Line plain = {0, {}};
    for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
      if (line->cells.size() < 2) continue;
      if (std::ranges::any_of(line->cells, [&](const std::string& cell) { return heads_classes(cell); })) return *line;
      const auto is_data = [&](const std::string& cell) { return classes_.may_be_class(cell) || is_sample_name(cell); };
      if (plain.cells.empty() && std::ranges::none_of(line->cells, is_data)) plain = *line;
    }
    if (!wanted_column_.empty()) throw BadFile(path_, "it has no header with the column " + in_quotes(wanted_column_));
    return plain;
  }

  static std::string describe(const std::vector<size_t>& columns, const Line& header) {
    constexpr size_t kMostListed = 8;
    std::string list;
    for (const size_t column : std::span(columns).first(std::min(columns.size(), kMostListed))) {
      list += list.empty() ? "" : column == columns.back() ? " and " : ", ";
      list += header.cell(column).empty() ? std::to_string(column + 1) : in_quotes(header.cell(column));
    }
    return "the columns " + list;
  }

  /// Where samples are named by numbers, so that classes and indices look like names too, it is the one that names
  /// most.
  size_t find_name_column(Lines lines, const Line& header) const {
    struct Evidence {
      bool has_extensions = false;
      std::set<const SampleNames::Match*> names;
    };
    std::map<size_t, Evidence> columns;
    for (const Line& line : lines) {
      for (size_t column = 0; column < line.cells.size() && line.cells.size() > 1; ++column) {
        const SampleNames::Match* match = names_.find(line.cells[column]);
        if (match == nullptr || heads_classes(header.cell(column))) continue;
        columns[column].has_extensions |= match->rank < SampleNames::kRankOfStem;
        columns[column].names.insert(match);
      }
    }
    if (columns.empty()) throw lines[0].error(path_, "names no sample, except in the column of classes");
    const auto strength = [&](const auto& entry) {
      return std::tuple(entry.second.has_extensions, is_file_heading(header.cell(entry.first)),
                        entry.second.names.size());
    };
    const auto best = std::ranges::max_element(columns, {}, strength);
    std::vector<size_t> rivals;
    for (const auto& entry : columns) {
      if (strength(entry) == strength(*best)) rivals.push_back(entry.first);
    }
    // A name beside its path is no conflict.
    const auto agree = [&](const Line& line) {
      const SampleNames::Match* named = names_.find(line.cell(best->first));
      return std::ranges::all_of(rivals, [&](size_t column) {
        const SampleNames::Match* other = names_.find(line.cell(column));
        return named == nullptr || other == nullptr || other->samples == named->samples;
      });
    };
    if (!std::ranges::all_of(lines, agree))
      throw BadFile(path_, describe(rivals, header) + " may each name the samples: a header can call one \"file\"");
    return best->first;
  }

  static std::vector<Classes::Cell> cells_of(Lines lines, size_t column) {
    std::vector<Classes::Cell> cells;
    for (const Line& line : lines) cells.push_back({line.number, std::string(trimmed(line.cell(column)))});
    return cells;
  }

  /// A class for each line.
  std::vector<size_t> read_classes(Lines lines, const Line& header, size_t name_column) const {
    std::set<size_t> filled;
    for (const Line& line : lines) {
      for (size_t column = 0; column < line.cells.size(); ++column) {
        if (column != name_column && !line.cells[column].empty()) filled.insert(column);
      }
    }
    std::vector<size_t> columns;
    for (size_t column = 0; column < header.cells.size(); ++column) {
      if (heads_classes(header.cells[column])) columns.push_back(column);
    }
    const bool is_headed = !columns.empty();
    // Beside the names alone, "id" and "index" may mean the class's. pandas' index never does.
    const auto is_pandas_index = [&](size_t column) {
      return column < header.cells.size() && is_one_of(heading_of(header.cells[column]), {"", "unnamed0"});
    };
    if (!is_headed && std::ranges::all_of(filled, is_pandas_index)) throw lines[0].error(path_, "has no class");
    const bool has_header = is_headed || (!header.cells.empty() && filled.size() > 1);
    for (const Line& line : lines) {
      if (has_header && line.cells.size() > header.cells.size())
        throw line.error(path_, "has more cells than the header, in line " + std::to_string(header.number));
    }
    if (!is_headed) {
      std::ranges::copy_if(filled, std::back_inserter(columns),
                           [&](size_t column) { return !has_header || !is_index_heading(header.cell(column)); });
    }
    const auto refuse = [&](const std::vector<size_t>& rivals) {
      throw BadFile(path_, "it is ambiguous which of " + describe(rivals, header) + " has the classes: " +
                               (has_header ? "give --truth-column" : "add a header that calls it \"class\""));
    };
    if (columns.empty() || (has_header && !is_headed && columns.size() > 1)) refuse({filled.begin(), filled.end()});
    if (columns.size() == 1) return classes_.read(cells_of(lines, columns[0]));

    // One stray cell must not hand the choice to another column.
    std::vector<size_t> plausible;
    std::ranges::copy_if(columns, std::back_inserter(plausible), [&](size_t column) {
      return std::ranges::any_of(lines, [&](const Line& line) { return classes_.may_be_class(line.cell(column)); });
    });
    if (plausible.size() > 1 && !is_headed) refuse(plausible);
    std::vector<size_t> result = classes_.read(cells_of(lines, plausible.empty() ? columns[0] : plausible[0]));
    for (const size_t column : plausible) {
      if (classes_.read(cells_of(lines, column)) != result) refuse(plausible);
    }
    return result;
  }

  std::vector<size_t> read_named(Lines all_lines, const Line& header) const {
    const size_t name_column = find_name_column(all_lines, header);
    std::vector<Line> lines;
    const auto names_sample = [&](const Line& line) { return names_.find(line.cell(name_column)) != nullptr; };
    std::ranges::copy_if(all_lines, std::back_inserter(lines), names_sample);
    const std::vector<size_t> classes = read_classes(lines, header, name_column);
    std::map<size_t, size_t> by_sample;
    for (size_t index = 0; const Line& line : lines) {
      const std::string& name = line.cells[name_column];
      const std::vector<size_t>& samples = names_.find(name)->samples;
      if (samples.size() > 1)
        throw line.error(path_, "names " + name + ", which may be " + files_[samples[0]] + " or " + files_[samples[1]]);
      if (by_sample.emplace(samples[0], classes[index]).first->second != classes[index])
        throw line.error(path_, "makes two classes for " + name);
      ++index;
    }
    std::vector<size_t> result;
    for (const std::string& file : files_) {
      if (!by_sample.contains(result.size())) {
        const auto stray = std::ranges::find_if_not(all_lines, names_sample);
        throw BadFile(path_,
                      "it has no class for " + file +
                          (stray == all_lines.end() ? ""
                                                    : ", and " + in_quotes(stray->cell(name_column)) + " in line " +
                                                          std::to_string(stray->number) + " is no sample"));
      }
      result.push_back(by_sample[result.size()]);
    }
    return result;
  }

  std::vector<size_t> read_in_order(Lines lines) const {
    const auto is_data = [&](const std::string& cell) { return classes_.may_be_class(cell) || is_sample_name(cell); };
    const auto first =
        std::ranges::find_if(lines, [&](const Line& line) { return std::ranges::any_of(line.cells, is_data); });
    if (first == lines.end()) throw BadFile(path_, "no line has a sample's name, a number, or a name from --labels");
    const Line header = find_header({lines.begin(), first});
    // A column that counts the lines may come first.
    const size_t column = header.cells.size() == 2 && is_index_heading(header.cells[0]) ? 1 : 0;
    size_t count = first->cells[0] == "1" ? 1 : 0;
    lines = {first, lines.end()};
    for (const Line& line : lines) {
      if (line.cells.size() == 1 && is_sample_name(line.cells[0])) throw line.error(path_, "has no class");
      if (line.cells.size() != column + 1 || (column == 1 && line.cells[0] != std::to_string(count++)))
        throw line.error(path_, "names no sample, and is not just a class");
    }
    std::vector<size_t> result = classes_.read(cells_of(lines, column));
    if (result.size() != files_.size()) {
      throw BadFile(path_, "it has " + std::to_string(result.size()) + " classes without a file's name, for " +
                               std::to_string(files_.size()) + " files");
    }
    if (const auto odd = std::ranges::adjacent_find(files_, are_out_of_numeric_order); odd != files_.end())
      throw BadFile(path_,
                    "it must name the files, since it is ambiguous whether " + odd[0] + " comes before " + odd[1]);
    return result;
  }

  const std::string& path_;
  const std::string& wanted_column_;
  const std::vector<std::string>& files_;
  const Classes& classes_;
  SampleNames names_;
};

}  // namespace

std::vector<size_t> parse_truth(std::string_view text, const std::string& folder, const std::vector<std::string>& files,
                                const Classes& classes) {
  return TruthFile(folder, files, classes).read(composed(std::string(text)));
}

}  // namespace weebill::tools
