#include "tools/command/metadata.h"

#include <cmath>

#include "common/text.h"
#include "tools/command/report.h"
#include "tools/files/file.h"
#include "tools/files/labels.h"

namespace weebill::tools {

namespace {

std::string find_entry(const Model& model, const std::string& key) {
  for (const weebill_metadata& entry : model.metadata()) {
    if (entry.key == "weebill." + key) return {entry.value, entry.size};
  }
  return {};
}

}  // namespace

StatedPixels stated_pixels(const Model& model, size_t input) {
  const auto entry = [&](const char* name) { return find_entry(model, "input." + std::to_string(input) + "." + name); };
  const auto mean = to_numbers<float>(entry("mean"));
  const auto deviation = to_numbers<float>(entry("std"));
  const auto size = to_numbers<int64_t>(entry("size"));
  const auto are_finite = [](const std::optional<std::vector<float>>& numbers) {
    return numbers && std::ranges::all_of(*numbers, [](float number) { return std::isfinite(number); });
  };
  if (!are_finite(mean) || !are_finite(deviation) || mean->empty() != deviation->empty() ||
      std::ranges::count(*deviation, 0) != 0 || !is_one_of(entry("channels"), {"", "rgb", "bgr", "grey"}) || !size ||
      (!size->empty() && (size->size() != 2 || std::ranges::min(*size) < 1)))
    return {{}, {}, "", {}, "it is damaged"};
  return {*mean, *deviation, entry("channels"), *size, find_entry(model, "error") + entry("error")};
}

std::vector<std::string> find_labels(const Model& model, size_t classes, const Options& options) {
  if (!options.labels.empty()) return load_labels(options.labels, classes, options.lacks_background);
  const std::string text = find_entry(model, "output.0.labels");
  std::string problem = find_entry(model, "output.0.error");
  try {
    if (!text.empty())
      return parse_labels(without_byte_order_mark(text), "its list", classes, options.lacks_background);
  } catch (const BadFile& error) {
    problem = error.what();
  }
  if (!problem.empty()) warn("the model's own labels are left out: " + problem);
  return {};
}

}  // namespace weebill::tools
