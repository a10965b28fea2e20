// Parses the text form of protocol buffers. Unlike libprotobuf's parser it needs no schema, and so takes the fields
// that any fork has added.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace weebill::formats::protobuf {

struct TextField {
  /// A word is a number, or the name of a constant.
  enum class Kind : uint8_t { kWord, kString, kMessage };

  std::string name = {};
  std::string value = {};
  std::vector<TextField> fields = {};
  uint32_t line = 0;
  Kind kind = Kind::kMessage;
};

/// Whether a file begins as text in UTF-8 or UTF-16 does.
bool is_text(std::string_view bytes);

/// A refusal names its line, and leaves in `root` the fields that were begun before it.
void parse_text(std::string_view bytes, TextField& root);

}  // namespace weebill::formats::protobuf
