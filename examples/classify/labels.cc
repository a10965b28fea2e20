#include "examples/classify/labels.h"

#include <algorithm>
#include <string_view>

#include "examples/classify/file.h"

namespace classify {

std::vector<std::string> load_labels(const std::string& path, size_t classes) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  constexpr std::string_view kSpace = " \t\r\n";
  const std::string bytes = read_file(path);
  if (bytes.find('\0') != std::string::npos) throw BadFile(path, "it is not text in UTF-8");
  std::string_view text = bytes;
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());

  std::vector<std::string> labels;
  for (size_t begin = text.find_first_not_of(kSpace); begin != std::string_view::npos;) {
    const size_t end = std::min(text.find_first_of("\r\n", begin), text.size());
    labels.emplace_back(text.substr(begin, text.find_last_not_of(kSpace, end) + 1 - begin));
    begin = text.find_first_not_of(kSpace, end);
  }
  // A full list that has lost a line must not pass for one without the background.
  if (labels.size() == classes - 1 && !labels.empty() && labels[0].find("background") == std::string::npos) {
    labels.insert(labels.begin(), "background");
  }
  if (labels.size() != classes) {
    throw BadFile(path, "it has " + std::to_string(labels.size()) + " labels, and the network has " +
                            std::to_string(classes) + " classes");
  }
  return labels;
}

}  // namespace classify
