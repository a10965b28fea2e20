// What the subcommands print. Names from a model pass through here, and so stay text.
#pragma once

#include <weebill.h>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace weebill::tools {

/// A report is made as JSON, and its text form from that.
using Json = nlohmann::ordered_json;

/// The name, the type, the shape with a name or null for each free size, and any quantization.
Json describe(const weebill_tensor& tensor);
/// The shape of such a description, as in "[batch, 3, ?]".
std::string shape_text(const Json& description);

/// With as few digits as tell it from every other double, or from every other float if it `is_single`.
std::string number_text(const Json& number, bool is_single);

/// In ASCII, so that it is safe for a terminal. What JSON has no number for is "NaN", "Infinity" or "-Infinity".
std::string json_text(Json json);
void print_json(Json json);
/// Valid UTF-8 with no control characters, nor those that reorder a line.
std::string printable(const std::string& text);
void print_line(const std::string& text);
/// On the standard error, once.
void warn(const std::string& sentence);
/// Indented, in columns.
void print_table(const std::vector<std::vector<std::string>>& rows);

/// One number, by a format of printf.
std::string formatted(const char* format, double number);
/// As in "3.5 MB" and "601 MFLOP".
std::string with_unit(double amount, const char* unit);

double peak_memory_bytes();

/// Shows how far a job has come, if the standard error is a terminal, and leaves nothing behind.
class Progress {
 public:
  explicit Progress(const char* job) : job_(job) {}
  Progress(const Progress&) = delete;
  ~Progress();

  void show(double share);

 private:
  const char* job_;
  int percent_ = -1;
};

}  // namespace weebill::tools
