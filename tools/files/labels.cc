#include "tools/files/labels.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string_view>

#include "tools/files/file.h"

namespace weebill::tools {

std::vector<std::string> load_labels(const std::string& path, size_t classes) {
  constexpr std::string_view kSpace = " \t\r\n";
  const std::string text = read_text(path);
  std::vector<std::string> labels;
  for (size_t begin = text.find_first_not_of(kSpace); begin != std::string_view::npos;) {
    const size_t end = std::min(text.find_first_of("\r\n", begin), text.size());
    labels.emplace_back(text.substr(begin, text.find_last_not_of(kSpace, end) + 1 - begin));
    begin = text.find_first_not_of(kSpace, end);
  }
  // A full list that has lost a line must not pass for one without the background.
  const bool has_background = !labels.empty() && labels[0].find("background") != std::string::npos;
  if (labels.size() + 1 == classes && !labels.empty() && !has_background) labels.insert(labels.begin(), "background");
  if (labels.size() == classes + 1 && has_background) labels.erase(labels.begin());
  if (labels.size() != classes) {
    throw BadFile(path, "it has " + std::to_string(labels.size()) + " labels, and the network has " +
                            std::to_string(classes) + " classes");
  }
  return labels;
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
    guesses.push_back({guesses.size(), are_probabilities ? score : std::exp(score - highest)});
    total += guesses.back().probability;
  }
  std::ranges::sort(guesses, {}, [&](const Guess& guess) { return std::pair(-scores[guess.index], guess.index); });
  guesses.resize(std::min(count, guesses.size()));
  for (Guess& guess : guesses) guess.probability /= are_probabilities ? 1 : total;
  return guesses;
}

}  // namespace weebill::tools
