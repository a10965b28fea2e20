#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace classify {

/// Reads the names of `classes` classes, one to a line of UTF-8. Blank lines don't count. A list that is one short is
/// taken to leave out class 0, the background.
std::vector<std::string> load_labels(const std::string& path, size_t classes);

}  // namespace classify
