// Reads protocol buffers in place, without a schema.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/arithmetic.h"
#include "model/refusal.h"

namespace weebill::formats::protobuf {

/// What everything here throws. Only the format knows what to tell the user.
struct Malformed {
  bool is_truncated = false;
};

/// One field of a message. Asked for as the wrong kind, it throws.
class Field {
 public:
  /// Takes the first field off `message`.
  explicit Field(std::string_view& message);

  uint32_t number() const { return number_; }
  /// Whether it is a string, a message or a packed list.
  bool has_bytes() const { return kind_ == Kind::kBytes; }
  std::string_view bytes() const { return as(Kind::kBytes).bytes_; }
  int64_t integer() const { return as(Kind::kInteger).integer_; }

  // A repeated field may be packed or not.
  template <class Take>
  void each_integer(Take take) const {
    if (!has_bytes()) return take(integer());
    for (std::string_view rest = bytes_; !rest.empty();) take(take_integer(rest));
  }

  template <class Real = float, class Take>
  void each_real(Take take) const {
    if (!has_bytes()) as(sizeof(Real) == sizeof(float) ? Kind::kFloat : Kind::kDouble);
    for (size_t offset = 0; offset + sizeof(Real) <= bytes_.size(); offset += sizeof(Real))
      take(load_unaligned<Real>(&bytes_[offset]));
  }

 private:
  enum class Kind : uint8_t { kInteger, kFloat, kDouble, kBytes };

  static int64_t take_integer(std::string_view& bytes);
  const Field& as(Kind wanted) const {
    if (kind_ != wanted) throw Malformed();
    return *this;
  }

  uint32_t number_ = 0;
  Kind kind_ = Kind::kInteger;
  int64_t integer_ = 0;
  std::string_view bytes_;
};

template <class Visit>
void for_each_field(std::string_view message, Visit visit) {
  while (!message.empty()) visit(Field(message));
}

/// Calls visit(bytes) for each field with that number, which is a string or a message.
template <class Visit>
void for_each_bytes(std::string_view message, uint32_t number, Visit visit) {
  for_each_field(message, [&](const Field& field) {
    if (field.number() == number) visit(field.bytes());
  });
}

// These give the last field with that number, or else what stands for a missing one.
std::string_view find_bytes(std::string_view message, uint32_t number);
int64_t find_integer(std::string_view message, uint32_t number);

/// Returns read(). `subject` begins the refusal of bad bytes, as in "it is".
template <class Read>
auto refusing_damage(std::string_view subject, Read read) {
  try {
    return read();
  } catch (const Malformed& malformed) {
    refuse(subject, malformed.is_truncated ? " truncated" : " damaged");
  }
}

}  // namespace weebill::formats::protobuf
