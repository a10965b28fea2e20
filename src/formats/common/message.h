// A protocol buffer in its binary or its text form, behind one interface.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "formats/common/protobuf.h"
#include "formats/common/text_format.h"
#include "model/refusal.h"

namespace weebill::formats::protobuf {

/// A field, as each form knows it.
struct Key {
  std::string_view name;
  uint32_t number;
};

/// The names of an enumeration's constants, at their numbers.
using Constants = std::span<const std::string_view>;

/// It points into a file's bytes, or into parsed text. Bad text is refused with its line, and bad bytes throw
/// Malformed.
class Message {
 public:
  Message() = default;
  explicit Message(std::string_view bytes) : bytes_(bytes) {}
  explicit Message(const TextField& text) : text_(&text) {}

  /// NULL in the binary form, whose fields bytes() has.
  const TextField* text() const { return text_; }
  std::string_view bytes() const { return bytes_; }
  bool has(Key key) const;

  // Repeated fields.
  void each_message(Key key, const std::function<void(const Message&)>& visit) const;
  std::vector<std::string_view> strings(Key key) const;
  std::vector<int64_t> integers(Key key, Constants constants = {}) const;
  /// Real is float or double, as the schema has it.
  template <class Real = float>
  std::vector<Real> reals(Key key) const;

  // Of a single field that is given twice, the last counts.
  Message message(Key key) const;
  std::string_view string(Key key) const { return last(strings(key), {}); }
  int64_t integer(Key key, int64_t fallback = 0) const { return last(integers(key), fallback); }
  bool flag(Key key, bool fallback = false) const { return integer(key, fallback ? 1 : 0) != 0; }
  float real(Key key, float fallback) const { return last(reals(key), fallback); }
  int64_t choice(Key key, Constants constants, int64_t fallback = 0) const {
    return last(integers(key, constants), fallback);
  }

  /// Calls visit(key) for each field. A key has only a name or only a number.
  void each_key(const std::function<void(Key)>& visit) const;

 private:
  template <class T>
  static T last(const std::vector<T>& all, T fallback) {
    return all.empty() ? fallback : all.back();
  }

  void each(Key key, TextField::Kind kind, const std::function<void(const TextField&)>& visit_text,
            const std::function<void(const Field&)>& visit_binary) const;

  std::string_view bytes_;
  const TextField* text_ = nullptr;
};

/// A whole file.
class Document {
 public:
  explicit Document(std::string_view bytes) : bytes_(bytes) {
    if (is_text(bytes)) parse_text(bytes, text_.emplace());
  }

  Message root() const { return text_ ? Message(*text_) : Message(bytes_); }

 private:
  std::string_view bytes_;
  std::optional<TextField> text_;
};

}  // namespace weebill::formats::protobuf
