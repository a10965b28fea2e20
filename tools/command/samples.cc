#include "tools/command/samples.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "common/text.h"
#include "tools/command/inputs.h"
#include "tools/files/file.h"

namespace weebill::tools {

namespace {

namespace fs = std::filesystem;

std::vector<Row> read_list(const std::string& path, const Model& model) {
  const size_t columns = model.inputs().size();
  std::vector<Row> rows = read_csv(path, columns);
  const fs::path folder = fs::path(path).parent_path();
  std::vector<size_t> inputs(columns);
  std::iota(inputs.begin(), inputs.end(), 0);
  std::error_code ignored;
  const auto first = std::ranges::find_if(
      rows, [&](const Row& row) { return is_sample_name(row[0]) || fs::is_regular_file(folder / row[0], ignored); });
  if (first == rows.end()) throw BadFile(path, "none of its lines names a photo or a .npy file");
  if (first != rows.begin()) {
    // Below any titles, a header may name the inputs, in any order.
    const Row& header = first[-1];
    size_t found = 0;
    const auto is_input = [&](const std::string& name) {
      return weebill_find_input(model.get(), name.c_str(), &found) == xnn_status_success;
    };
    const bool names_inputs = header.size() == columns && std::ranges::any_of(header, is_input);
    for (size_t column = 0; column < columns; ++column)
      inputs[column] = names_inputs ? model.find_input(header[column]) : column;
    if (std::set(inputs.begin(), inputs.end()).size() != columns)
      throw BadFile(path, "its header names an input twice");
    rows.erase(rows.begin(), first);
  }
  for (Row& row : rows) {
    if (row.size() != columns)
      throw BadFile(path, "the line of " + row[0] + " has " + std::to_string(row.size()) +
                              " files, and the model takes " + std::to_string(columns));
    for (size_t column = 0; const std::string& cell : Row(row)) {
      // A relative path starts from the list's folder, or failing that from the current one.
      row[inputs[column++]] =
          !fs::exists(folder / cell, ignored) && fs::exists(cell, ignored) ? fs::path(cell) : folder / cell;
    }
  }
  return rows;
}

}  // namespace

bool is_sample_name(const fs::path& path) {
  constexpr const char* kExtensions[] = {".npy", ".jpg", ".jpeg", ".png", ".bmp", ".gif", ".ppm", ".pgm"};
  return std::ranges::any_of(kExtensions, [extension = path.extension().string()](std::string_view known) {
    return extension.size() == known.size() && starts_with_any_case(extension, known);
  });
}

std::vector<std::string> files_in(const std::string& folder) {
  if (!fs::is_directory(folder)) throw BadFile(folder, "it is not a folder");
  std::vector<std::string> files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (entry->path().filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (is_sample_name(entry->path()) && !entry->is_directory()) {
      files.push_back(entry->path());
    }
  }
  if (files.empty()) throw BadFile(folder, "it has no photos or .npy files");
  std::ranges::sort(files);
  return files;
}

std::vector<Row> pair_up(const std::vector<std::string>& folders) {
  std::map<std::string, Row> samples;
  for (size_t column = 0; column < folders.size(); ++column) {
    for (const std::string& file : files_in(folders[column])) {
      Row& row = samples[folders.size() == 1
                             ? file
                             : fs::path(file).lexically_relative(folders[column]).replace_extension().string()];
      row.resize(folders.size());
      if (!row[column].empty()) throw BadFile(file, "it is the same sample as " + row[column]);
      row[column] = file;
    }
  }
  std::vector<Row> rows;
  for (const auto& [name, row] : samples) {
    const auto missing = std::ranges::find(row, "");
    if (missing != row.end()) throw BadFile(folders[missing - row.begin()], "it lacks the sample " + name);
    rows.push_back(row);
  }
  return rows;
}

std::vector<Row> find_samples(const std::string& source, const Model& model) {
  if (model.inputs().empty()) throw Error("the model has no inputs");
  if (!fs::is_directory(source))
    return is_sample_name(source) && model.inputs().size() == 1 ? std::vector<Row>{{source}} : read_list(source, model);
  if (model.inputs().size() == 1) return pair_up({source});
  std::vector<std::string> folders(model.inputs().size());
  for (const fs::directory_entry& entry : fs::directory_iterator(source)) {
    size_t index = 0;
    if (entry.is_directory() &&
        weebill_find_input(model.get(), entry.path().filename().c_str(), &index) == xnn_status_success)
      folders[index] = entry.path();
  }
  const auto missing = std::ranges::find(folders, "");
  if (missing == folders.end()) return pair_up(folders);
  throw BadFile(source, "it has no folder for the input \"" +
                            std::string(model.inputs()[missing - folders.begin()].name) +
                            "\". A list from `weebill list` can take its place");
}

std::vector<Array> load_sample(const Row& paths, const Model& model, const Preprocessing& preprocessing) {
  std::vector<Array> arrays;
  arrays.reserve(paths.size());
  for (const std::string& path : paths)
    arrays.push_back(load_input(path, model.inputs()[arrays.size()], preprocessing));
  return arrays;
}

}  // namespace weebill::tools
