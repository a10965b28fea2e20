#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/files/classes.h"

namespace weebill::tools {

/// The class of each of `files`, which lie in `folder`. The text has a column of their names and one
/// of classes among any others, or only classes, in the order of the files. What can be read in two ways is refused.
std::vector<size_t> parse_truth(std::string_view text, const std::string& folder, const std::vector<std::string>& files,
                                const Classes& classes);

}  // namespace weebill::tools
