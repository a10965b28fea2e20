#pragma once

#include <string>
#include <vector>

namespace weebill::tools {

/// The class of each of `files`, which lie in `folder`. A line is a file's name and its class, either way round, or
/// just a class, in the order of the files. A class is a number, to which `offset` is added, or one of `labels`.
std::vector<size_t> read_truth(const std::string& path, const std::string& folder,
                               const std::vector<std::string>& files, const std::vector<std::string>& labels,
                               size_t classes, int64_t offset);

}  // namespace weebill::tools
