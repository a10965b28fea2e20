#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace weebill::tools {

/// Reads the names of `classes` classes, one to a line of UTF-8. Blank lines don't count. A list that is one short is
/// taken to leave out class 0, the background, and a background that the network lacks is dropped.
std::vector<std::string> load_labels(const std::string& path, size_t classes);

struct Guess {
  size_t index;
  double probability;
};

/// The `count` likeliest classes, best first. Scores that are not probabilities already go through a softmax.
std::vector<Guess> best_classes(std::span<const double> scores, size_t count);

}  // namespace weebill::tools
