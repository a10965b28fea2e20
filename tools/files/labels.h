#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weebill::tools {

/// Reads the names of `classes` classes, one to a line of UTF-8, or from a table whose header names a column of numbers
/// and one of names. Blank lines don't count. Class 0 is an unlisted background if the list `lacks_background`, or has
/// 1,000 names for 1,001 classes. A background that the network lacks is dropped. Throws BadFile, which names `path`.
std::vector<std::string> parse_labels(std::string_view text, const std::string& path, size_t classes,
                                      bool lacks_background = false);
std::vector<std::string> load_labels(const std::string& path, size_t classes, bool lacks_background = false);

struct Guess {
  size_t index;
  double probability;
};

/// The `count` likeliest classes, best first. Scores that are not probabilities already go through a softmax.
std::vector<Guess> best_classes(std::span<const double> scores, size_t count);

}  // namespace weebill::tools
