// The one table of element types, which the library, the command and the Python package all read.
#pragma once

#include <weebill.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <type_traits>

#include "common/half.h"

namespace weebill {

/// A byte that is 0 or 1. Any other reads as 1.
enum class Boolean : uint8_t {};
/// Stands for the types that share their bytes.
struct Packed {};

enum class NumberKind : uint8_t { kFloat, kSigned, kUnsigned, kBool, kComplex };

/// For a type that a format's importer doesn't read.
inline constexpr int kUnread = -1;

// A type's weebill_type is also its number in .weebill files, and the rows are in that order. A complex element is
// two of its C++ type.
// clang-format off
#define WEEBILL_ELEMENTS(X)                                                                                            \
  /* Element     in NumPy    C++ type  bits kind       in messages   ONNX     TFLite   GraphDef xnn: plain, scaled */  \
  X(kFloat,      float32,    float,    32,  kFloat,    "FP32",       1,       0,       1,       fp32,    invalid)      \
  X(kHalf,       float16,    Half,     16,  kFloat,    "FP16",       10,      1,       19,      fp16,    invalid)      \
  X(kInt8,       int8,       int8_t,   8,   kSigned,   "INT8",       3,       9,       6,       invalid, qint8)        \
  X(kUint8,      uint8,      uint8_t,  8,   kUnsigned, "UINT8",      2,       3,       4,       invalid, quint8)       \
  X(kInt16,      int16,      int16_t,  16,  kSigned,   "INT16",      5,       7,       5,       invalid, invalid)      \
  X(kInt32,      int32,      int32_t,  32,  kSigned,   "INT32",      6,       2,       3,       int32,   invalid)      \
  X(kInt64,      int64,      int64_t,  64,  kSigned,   "INT64",      7,       4,       9,       invalid, invalid)      \
  X(kBool,       bool,       Boolean,  8,   kBool,     "bool",       9,       6,       10,      invalid, invalid)      \
  X(kBFloat16,   bfloat16,   BFloat16, 16,  kFloat,    "BF16",       16,      18,      14,      bf16,    invalid)      \
  X(kInt4,       int4,       Packed,   4,   kSigned,   "INT4",       22,      kUnread, kUnread, invalid, invalid)      \
  X(kUint4,      uint4,      Packed,   4,   kUnsigned, "UINT4",      21,      kUnread, kUnread, invalid, invalid)      \
  X(kUint16,     uint16,     uint16_t, 16,  kUnsigned, "UINT16",     4,       16,      17,      invalid, invalid)      \
  X(kUint32,     uint32,     uint32_t, 32,  kUnsigned, "UINT32",     12,      15,      22,      invalid, invalid)      \
  X(kUint64,     uint64,     uint64_t, 64,  kUnsigned, "UINT64",     13,      12,      23,      invalid, invalid)      \
  X(kDouble,     float64,    double,   64,  kFloat,    "FP64",       11,      10,      2,       invalid, invalid)      \
  X(kComplex64,  complex64,  float,    64,  kComplex,  "COMPLEX64",  kUnread, 8,       8,       invalid, invalid)      \
  X(kComplex128, complex128, double,   128, kComplex,  "COMPLEX128", kUnread, 11,      18,      invalid, invalid)
// clang-format on

enum class Element : uint8_t {
  kNone = 0,
#define WEEBILL_ENUMERATE(element, name, ...) element = weebill_type_##name,
  WEEBILL_ELEMENTS(WEEBILL_ENUMERATE)
#undef WEEBILL_ENUMERATE
};

struct ElementFacts {
  Element element;
  /// As in "float32", and as in "FP32".
  const char* numpy_name;
  const char* name;
  uint8_t bits;
  NumberKind kind;
  int8_t onnx_code;
  int8_t tflite_code;
  int8_t graphdef_code;
  xnn_datatype plain;
  xnn_datatype quantized;

  constexpr weebill_type public_type() const { return static_cast<weebill_type>(element); }
  constexpr bool is_integer() const { return kind == NumberKind::kSigned || kind == NumberKind::kUnsigned; }
  constexpr size_t parts() const { return kind == NumberKind::kComplex ? 2 : 1; }
  /// What so many elements take.
  constexpr size_t bytes_for(size_t count) const { return bits == 4 ? count / 2 + count % 2 : count * (bits / 8); }
};

inline constexpr ElementFacts kElements[] = {
#define WEEBILL_DESCRIBE(element, numpy_name, Stored, bits, kind, name, onnx, tflite, graphdef, plain, quantized)    \
  {Element::element,        #numpy_name, name, bits, NumberKind::kind, onnx, tflite, graphdef, xnn_datatype_##plain, \
   xnn_datatype_##quantized},
    WEEBILL_ELEMENTS(WEEBILL_DESCRIBE)
#undef WEEBILL_DESCRIBE
};

inline constexpr ElementFacts kNoElement = {
    Element::kNone, "an unknown type",    "undefined",         0, {}, kUnread, kUnread,
    kUnread,        xnn_datatype_invalid, xnn_datatype_invalid};

/// The first row for which matches(row) holds, or kNoElement.
template <class Matches>
constexpr const ElementFacts& find_element(Matches matches) {
  for (const ElementFacts& row : kElements) {
    if (matches(row)) return row;
  }
  return kNoElement;
}

/// For a weebill_type, or a number from a file.
constexpr const ElementFacts& facts_of_number(int64_t number) {
  return number >= 1 && number <= std::ssize(kElements) ? kElements[number - 1] : kNoElement;
}

constexpr const ElementFacts& facts(Element element) { return facts_of_number(static_cast<int64_t>(element)); }

static_assert(&find_element([](const ElementFacts& row) { return &facts(row.element) != &row; }) == &kNoElement);

/// The type that holds a 4-bit element in a byte. Any other stays as it is.
constexpr Element in_whole_bytes(Element element) {
  return element == Element::kInt4 ? Element::kInt8 : element == Element::kUint4 ? Element::kUint8 : element;
}

/// Keeps the low half of each of `count` bytes. The last half of an odd count is 0.
inline void pack_nibbles(size_t count, const void* bytes, void* packed) {
  const auto low_half = [&](size_t index) {
    return index < count ? static_cast<const uint8_t*>(bytes)[index] & 15 : 0;
  };
  for (size_t index = 0; index < count; index += 2)
    static_cast<uint8_t*>(packed)[index / 2] = static_cast<uint8_t>(low_half(index) | low_half(index + 1) << 4);
}

inline void unpack_nibbles(Element element, size_t count, const void* packed, void* bytes) {
  const int sign = element == Element::kInt4 ? 8 : 0;
  for (size_t index = 0; index < count; ++index) {
    const int nibble = static_cast<const uint8_t*>(packed)[index / 2] >> (index % 2 * 4) & 15;
    static_cast<uint8_t*>(bytes)[index] = static_cast<uint8_t>((nibble ^ sign) - sign);
  }
}

/// Calls visit(T()) with the type that stores one element. The caller has refused types of fewer than 8 bits.
template <class Visit>
auto with_stored_type(Element element, Visit visit) -> decltype(visit(float{})) {
  const auto visit_unpacked = [&]<class T>(T stored) -> decltype(visit(float{})) {
    if constexpr (std::is_same_v<T, Packed>) {
      __builtin_trap();
    } else {
      return visit(stored);
    }
  };
  switch (element) {
#define WEEBILL_VISIT(element, name, Stored, ...) \
  case Element::element:                          \
    return visit_unpacked(Stored());
    WEEBILL_ELEMENTS(WEEBILL_VISIT)  // NOLINT(bugprone-branch-clone): several elements are stored alike.
#undef WEEBILL_VISIT
    case Element::kNone:
      break;
  }
  __builtin_trap();
}

/// As C converts it, except that a real number beyond 64 bits saturates an integer, and NaN gives 0.
template <class To, class From>
To convert_number(From from) {
  if constexpr (std::is_same_v<From, Half> || std::is_same_v<From, BFloat16>) {
    return convert_number<To>(to_float(from));
  } else if constexpr (std::is_same_v<From, Boolean>) {
    return convert_number<To>(from != Boolean() ? 1 : 0);
  } else if constexpr (std::is_same_v<To, Half>) {
    return to_half(static_cast<float>(from));
  } else if constexpr (std::is_same_v<To, BFloat16>) {
    return to_bfloat16(static_cast<float>(from));
  } else if constexpr (std::is_same_v<To, Boolean>) {
    return static_cast<Boolean>(from != 0);
  } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    if (std::is_same_v<To, uint64_t> && from >= 0x1p63 && from < 0x1p64) return static_cast<To>(from);
    if (from >= 0x1p63 || from <= -0x1p63)
      return from > 0 ? std::numeric_limits<To>::max() : std::numeric_limits<To>::min();
    return std::isnan(from) ? 0 : static_cast<To>(static_cast<int64_t>(from));
  } else {
    return static_cast<To>(from);
  }
}

}  // namespace weebill
