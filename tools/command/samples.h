#pragma once

#include <filesystem>

#include "tools/command/options.h"
#include "tools/files/array.h"
#include "tools/files/csv.h"

namespace weebill::tools {

/// The samples in a folder and below it, through links too, in order of name. It warns of what it skips.
std::vector<std::string> files_in(const std::string& folder);

/// A row for each sample, with a file from each folder. Their names, less the extension, must match.
std::vector<Row> pair_up(const std::vector<std::string>& folders);

/// A row for each sample, with a path for each of the model's inputs. `source` is a list, a folder, or for several
/// inputs a folder that has one named after each, or that has .npz files.
std::vector<Row> find_samples(const std::string& source, const Model& model);

std::vector<Array> load_sample(const Row& paths, const Model& model, const Options& options);

/// Calls use(), and names the sample in any error of the library's.
template <class Use>
void with_sample(const Row& paths, Use use) {
  try {
    use();
  } catch (const Error& error) {
    std::string names;
    for (const std::string& path : paths) names += (names.empty() ? "" : ", ") + path;
    throw Error(names + ": " + error.what());
  }
}

}  // namespace weebill::tools
