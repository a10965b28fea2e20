#include "formats/common/text_format.h"

#include <algorithm>
#include <charconv>

#include "model/model.h"
#include "model/refusal.h"

namespace weebill::formats::protobuf {
namespace {

constexpr size_t kDeepest = 64;
constexpr size_t kMostFields = 8 * kMaxNodes;
constexpr size_t kLongestQuote = 40;

bool is_utf16(std::string_view bytes) { return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"); }

void append_utf8(std::string& text, uint32_t code) {
  const int tails = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((tails == 0 ? 0 : 0xFF80 >> tails) | code >> 6 * tails);
  for (int tail = tails; tail-- > 0;) text += static_cast<char>(0x80 | (code >> 6 * tail & 0x3F));
}

/// As PowerShell's redirection saves it.
std::string from_utf16(std::string_view bytes) {
  const size_t high = bytes[0] == '\xFF' ? 1 : 0;
  const auto unit = [&](size_t at) { return uint8_t(bytes[at + high]) << 8U | uint8_t(bytes[at + 1 - high]); };
  std::string text;
  for (size_t at = 2; at + 1 < bytes.size(); at += 2) {
    const uint32_t first = unit(at);
    const bool is_pair = first >> 10 == 0x36 && at + 3 < bytes.size();
    append_utf8(text, is_pair ? 0x10000 + ((first & 0x3FF) << 10 | (unit(at += 2) & 0x3FF)) : first);
  }
  return text;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0)) {}

  /// `end` is the closing bracket, or 0 for the end of the file.
  void read_fields(TextField& message, char end, size_t depth) {
    if (depth > kDeepest) fail("messages are nested deeper than the limit of ", kDeepest);
    while (end == 0 ? !is_at_end() : !take(end)) {
      if (is_at_end()) fail("the file ends within the ", message.name, " that begins on line ", message.line);
      const std::string_view name = word("a field's name");
      take(':');
      if (!take('[')) {
        read_value(message, name, depth);
      } else if (!take(']')) {
        do read_value(message, name, depth);
        while (take(','));
        if (!take(']')) expected("a comma or ]");
      }
      if (!take(',')) take(';');
    }
  }

 private:
  void read_value(TextField& message, std::string_view name, size_t depth) {
    if (++fields_ > kMostFields) fail("the file is past the limit of ", kMostFields, " fields");
    TextField& field = message.fields.emplace_back(TextField{.name = std::string(name.substr(0, 100)), .line = line_});
    if (take('{')) return read_fields(field, '}', depth + 1);
    if (take('<')) return read_fields(field, '>', depth + 1);
    field.kind = is_at_quote() ? TextField::Kind::kString : TextField::Kind::kWord;
    if (field.kind == TextField::Kind::kString) {
      while (is_at_quote()) read_string(field.value);
    } else {
      field.value = take('-') ? "-" : "";
      field.value += word("a value");
    }
  }

  void read_string(std::string& text) {
    const char quote = next();
    for (char letter = next(); letter != quote; letter = next()) {
      if (letter == '\n' || letter == '\r') fail("a string has no closing quote");
      letter == '\\' ? read_escape(text) : text.push_back(letter);
    }
  }

  void read_escape(std::string& text) {
    constexpr std::string_view kLetters = "abfnrtv\\'\"?";
    constexpr std::string_view kMeanings = "\a\b\f\n\r\t\v\\'\"?";
    const auto digits = [&](size_t most, int base) {
      uint32_t code = 0;
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + std::min(most, rest_.size()), code, base);
      if (error != std::errc()) fail("a string has an escape that is not known");
      rest_.remove_prefix(end - rest_.data());
      return code;
    };
    if (rest_.empty() || (rest_[0] >= '0' && rest_[0] <= '7')) return text.push_back(static_cast<char>(digits(3, 8)));
    const char letter = next();
    if (letter == 'u' || letter == 'U') return append_utf8(text, digits(letter == 'u' ? 4 : 8, 16));
    if (letter != 'x' && kLetters.find(letter) == std::string_view::npos)
      fail("a string has an escape that is not known");
    text.push_back(letter == 'x' ? static_cast<char>(digits(2, 16)) : kMeanings[kLetters.find(letter)]);
  }

  std::string_view word(const char* role) {
    const auto is_within = [](char c) {
      return (c >= '0' && c <= '9') || ((c | ' ') >= 'a' && (c | ' ') <= 'z') || c == '_' || c == '.' || c == '+' ||
             c == '-';
    };
    const size_t length = is_at_end() ? 0 : std::ranges::find_if_not(rest_, is_within) - rest_.begin();
    if (length == 0) expected(role);
    return std::exchange(rest_, rest_.substr(length)).substr(0, length);
  }

  char next() {
    if (rest_.empty()) fail("a string has no closing quote");
    return std::exchange(rest_, rest_.substr(1))[0];
  }

  /// These three first pass over spaces and comments.
  bool is_at_end() {
    while (!rest_.empty()) {
      if (rest_[0] == '#') {
        rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
      } else if (rest_.starts_with("\xC2\xA0")) {  // Web pages indent with it.
        rest_.remove_prefix(2);
      } else if (rest_[0] == ' ' || (rest_[0] >= '\t' && rest_[0] <= '\r')) {
        line_ += rest_[0] == '\n' || (rest_[0] == '\r' && !rest_.starts_with("\r\n")) ? 1 : 0;
        rest_.remove_prefix(1);
      } else {
        return false;
      }
    }
    return true;
  }
  bool is_at_quote() { return !is_at_end() && (rest_[0] == '"' || rest_[0] == '\''); }
  bool take(char sign) { return !is_at_end() && rest_[0] == sign && next() == sign; }

  [[noreturn]] void expected(const char* what) const {
    const std::string_view found = rest_.substr(0, std::min(rest_.find_first_of("\r\n"), kLongestQuote));
    fail("there is ", found.empty() ? "nothing" : joined("`", found, "`"), " in place of ", what);
  }
  [[noreturn]] void fail(const auto&... pieces) const { refuse("line ", line_, ": ", pieces...); }

  std::string_view rest_;
  uint32_t line_ = 1;
  size_t fields_ = 0;
};

}  // namespace

bool is_text(std::string_view bytes) {
  constexpr size_t kBytesLookedAt = 512;
  return is_utf16(bytes) || std::ranges::none_of(bytes.substr(0, kBytesLookedAt), [](uint8_t byte) {
           return byte < '\t' || (byte > '\r' && byte < ' ');
         });
}

void parse_text(std::string_view bytes, TextField& root) {
  const std::string converted = is_utf16(bytes) ? from_utf16(bytes) : "";
  Parser(is_utf16(bytes) ? converted : bytes).read_fields(root, 0, 0);
}

}  // namespace weebill::formats::protobuf
