#include "tools/command/report.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <set>

#include "common/system/files.h"
#include "tools/files/array.h"

namespace weebill::tools {

namespace {

void name_non_finite(Json& json) {
  if (json.is_structured()) {
    for (Json& member : json) name_non_finite(member);
  }
  const double number = json.is_number_float() ? json.get<double>() : 0;
  if (!std::isfinite(number)) json = std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity";
}

}  // namespace

Json describe(const weebill_tensor& tensor) {
  Json shape = tensor.rank < 0 ? Json() : Json::array();
  for (int32_t axis = 0; axis < tensor.rank; ++axis) {
    shape.push_back(tensor.shape[axis] >= 0                                            ? Json(tensor.shape[axis])
                    : tensor.symbols[axis] != nullptr && *tensor.symbols[axis] != '\0' ? Json(tensor.symbols[axis])
                                                                                       : Json());
  }
  Json description = {{"name", tensor.name}, {"type", facts_of_number(tensor.type).numpy_name}, {"shape", shape}};
  if (*tensor.alias != '\0') description["alias"] = tensor.alias;
  if (tensor.quantization.scale != 0)
    description.update({{"scale", tensor.quantization.scale}, {"zero_point", tensor.quantization.zero_point}});
  return description;
}

std::string shape_text(const Json& description) {
  if (description["shape"].is_null()) return "any";
  std::string text;
  for (const Json& size : description["shape"]) {
    text.append(text.empty() ? "" : ", ")
        .append(size.is_string() ? size.get<std::string>()
                : size.is_null() ? "?"
                                 : size.dump());
  }
  return "[" + text + "]";
}

std::string number_text(const Json& number, bool is_single) {
  if (!number.is_number_float()) return number.dump();
  const auto real = number.get<double>();
  if (std::isnan(real)) return "nan";
  char digits[32];
  return {digits, is_single ? std::to_chars(digits, std::end(digits), static_cast<float>(real)).ptr
                            : std::to_chars(digits, std::end(digits), real).ptr};
}

std::string json_text(Json json) {
  name_non_finite(json);
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

void print_json(Json json) { std::fputs(json_text(std::move(json)).c_str(), stdout); }

std::string printable(const std::string& text) {
  auto valid = Json::parse(json_text(text)).get<std::string>();
  for (size_t index = 0; index < valid.size(); ++index) {
    const auto byte = [&](size_t offset) { return static_cast<uint8_t>(valid[index + offset]); };
    if (byte(0) < ' ' || byte(0) == 0x7F) valid[index] = '?';
    if (byte(0) == 0xC2 && byte(1) < 0xA0) valid.replace(index, 2, 1, '?');
    // U+2028 to U+202E, and U+2066 to U+2069.
    if (byte(0) == 0xE2 && ((byte(1) == 0x80 && byte(2) >= 0xA8 && byte(2) <= 0xAE) ||
                            (byte(1) == 0x81 && byte(2) >= 0xA6 && byte(2) <= 0xA9)))
      valid.replace(index, 3, 1, '?');
  }
  return valid;
}

void print_line(const std::string& text) { std::puts(printable(text).c_str()); }

void warn(const std::string& sentence) {
  static std::set<std::string> said;
  if (said.insert(sentence).second) std::fprintf(stderr, "weebill: %s\n", printable(sentence).c_str());
}

void print_table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  for (const auto& row : rows) {
    std::string line;
    for (size_t column = 0; column < row.size(); ++column)
      line.append("  ").append(row[column]).append(widths[column] - row[column].size(), ' ');
    print_line(line.erase(line.find_last_not_of(' ') + 1));
  }
}

std::string formatted(const char* format, double number) {
  char text[64];
  std::snprintf(text, sizeof(text), format, number);
  return text;
}

std::string with_unit(double amount, const char* unit) {
  constexpr const char* kPrefixes[] = {"", "k", "M", "G", "T"};
  size_t prefix = 0;
  for (; amount >= 999.5 && prefix + 1 < std::size(kPrefixes); ++prefix) amount /= 1000;
  return formatted("%.3g ", amount) + kPrefixes[prefix] + unit;
}

double peak_memory_bytes() { return static_cast<double>(os::peak_memory_bytes()); }

Progress::~Progress() {
  if (percent_ >= 0 && os::is_terminal(stderr)) std::fputs("\r\x1B[K", stderr);
}

void Progress::show(double share) {
  const int percent = static_cast<int>(100 * std::min(share, 1.0));
  if (std::exchange(percent_, percent) != percent && os::is_terminal(stderr))
    std::fprintf(stderr, "\r%s %d%%", job_, percent);
}

}  // namespace weebill::tools
