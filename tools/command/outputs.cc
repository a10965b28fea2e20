#include "tools/command/outputs.h"

#include <filesystem>

#include "common/text.h"
#include "tools/files/npy.h"
#include "tools/files/npz.h"
#include "tools/files/photo.h"
#include "tools/files/sample_list.h"

namespace weebill::tools {

namespace {

namespace fs = std::filesystem;

constexpr size_t kBytesLookedAt = 1 << 16;

bool is_model(std::string_view start) { return start.starts_with("\x89WEEBILL"); }

bool is_trace(std::string_view start) {
  return start.starts_with('{') && trimmed(start.substr(1), " \r\n").starts_with("\"traceEvents\"");
}

/// Below its first line, it has only the names of samples. A truth file has more.
bool is_list(std::string_view start) try {
  if (start.size() == kBytesLookedAt) start = start.substr(0, start.rfind('\n'));
  const std::vector<Line> lines = parse_csv(start, ',', "");
  return lines.size() > 1 && std::all_of(lines.begin() + 1, lines.end(), [](const Line& line) {
           return std::ranges::all_of(line.cells, [](const std::string& cell) { return is_sample_name(cell); });
         });
} catch (const BadFile&) {
  return false;
}

struct KindFacts {
  const char* name;
  const char* extension;
  bool (*matches)(std::string_view start);
};

KindFacts facts_of(OutputKind kind) {
  switch (kind) {
    case OutputKind::kArray:
      return {"a .npy file", ".npy", is_npy};
    case OutputKind::kModel:
      return {"a .weebill model", ".weebill", is_model};
    case OutputKind::kTrace:
      return {"a trace", ".json", is_trace};
    case OutputKind::kList:
      break;
  }
  return {"a list of samples", ".csv", is_list};
}

/// What may be a placeholder, or the remains of an output: no format that is known, and no text of any structure.
bool is_of_no_kind(std::string_view start) {
  const bool is_tflite = start.size() >= 8 && start.substr(4, 4) == "TFL3";
  // Its first field is the version of its format.
  const bool is_onnx = start.starts_with('\x08');
  const bool is_text = start.find('\0') == std::string_view::npos;
  return !is_npy(start) && !is_model(start) && !is_photo(start) && !is_zip(start) && !is_tflite && !is_onnx &&
         !(is_text && trimmed(start, " \r\n").find_first_of("\r\n\t,;{[") != std::string_view::npos);
}

}  // namespace

void check_output(const std::string& path, OutputKind kind, const Options& options,
                  const std::vector<std::string>& inputs) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) throw BadFile(path, "it is a folder");
  if (!fs::is_regular_file(path, ignored)) return;
  const auto is_output = [&](const std::string& input) { return fs::equivalent(input, path, ignored); };
  if (is_output(options.model) || is_output(options.extras.weights_path))
    throw UsageError("the output is the model itself");
  if (is_output(options.source) || is_output(options.labels) || std::ranges::any_of(inputs, is_output))
    throw UsageError("the output " + path + " is one of the inputs");
  const KindFacts wanted = facts_of(kind);
  const std::string start = read_start(path, kBytesLookedAt);
  if (start.empty() || wanted.matches(start)) return;
  if (!lower_case(path).ends_with(wanted.extension) || !is_of_no_kind(start))
    throw BadFile(path, "it exists and is not " + std::string(wanted.name) + ", so it is not replaced");
}

}  // namespace weebill::tools
