// The one table of element types, which the library, the command and the Python package all read.
#pragma once

#include <weebill.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "common/half.h"

namespace weebill {

/// A byte that is 0 or 1. Any other reads as 1.
enum class Boolean : uint8_t {};
/// Stands for the types that share their bytes.
struct Packed {};

enum class NumberKind : uint8_t { kFloat, kSigned, kUnsigned, kBool };

/// For a type that a format's importer doesn't read.
inline constexpr int kUnread = -1;

// A type's weebill_type is also its number in .weebill files.
// clang-format off
#define WEEBILL_ELEMENTS(X)                                                                                            \
  /* Element  NumPy's name  C++ type  bits  kind       in messages  ONNX     TFLite   xnn_datatype_: plain, quantized */ \
  X(kFloat,    float32,     float,    32,   kFloat,    "FP32",      1,       0,       fp32,    invalid)                \
  X(kHalf,     float16,     Half,     16,   kFloat,    "FP16",      10,      1,       fp16,    invalid)                \
  X(kBFloat16, bfloat16,    BFloat16, 16,   kFloat,    "BF16",      16,      kUnread, bf16,    invalid)                \
  X(kInt4,     int4,        Packed,   4,    kSigned,   "INT4",      kUnread, kUnread, invalid, invalid)                \
  X(kInt8,     int8,        int8_t,   8,    kSigned,   "INT8",      3,       9,       invalid, qint8)                  \
  X(kUint8,    uint8,       uint8_t,  8,    kUnsigned, "UINT8",     2,       3,       invalid, quint8)                 \
  X(kInt16,    int16,       int16_t,  16,   kSigned,   "INT16",     5,       7,       invalid, invalid)                \
  X(kInt32,    int32,       int32_t,  32,   kSigned,   "INT32",     6,       2,       int32,   invalid)                \
  X(kInt64,    int64,       int64_t,  64,   kSigned,   "INT64",     7,       4,       invalid, invalid)                \
  X(kBool,     bool,        Boolean,  8,    kBool,     "bool",      9,       6,       invalid, invalid)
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
  xnn_datatype plain;
  xnn_datatype quantized;

  constexpr weebill_type public_type() const { return static_cast<weebill_type>(element); }
  constexpr bool is_integer() const { return kind == NumberKind::kSigned || kind == NumberKind::kUnsigned; }
};

inline constexpr ElementFacts kElements[] = {
#define WEEBILL_DESCRIBE(element, numpy_name, Stored, bits, kind, name, onnx, tflite, plain, quantized)    \
  {Element::element,        #numpy_name, name, bits, NumberKind::kind, onnx, tflite, xnn_datatype_##plain, \
   xnn_datatype_##quantized},
    WEEBILL_ELEMENTS(WEEBILL_DESCRIBE)
#undef WEEBILL_DESCRIBE
};

inline constexpr ElementFacts kNoElement = {Element::kNone, "an unknown type",    "undefined",         0, {}, kUnread,
                                            kUnread,        xnn_datatype_invalid, xnn_datatype_invalid};

/// The first row for which matches(row) holds, or kNoElement.
template <class Matches>
constexpr const ElementFacts& find_element(Matches matches) {
  for (const ElementFacts& row : kElements) {
    if (matches(row)) return row;
  }
  return kNoElement;
}

constexpr const ElementFacts& facts(Element element) {
  return find_element([&](const ElementFacts& row) { return row.element == element; });
}

/// For a weebill_type, or a number from a file.
constexpr const ElementFacts& facts_of_number(int64_t number) {
  return find_element([&](const ElementFacts& row) { return static_cast<int64_t>(row.element) == number; });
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
    if (from >= 0x1p63 || from <= -0x1p63)
      return from > 0 ? std::numeric_limits<To>::max() : std::numeric_limits<To>::min();
    return std::isnan(from) ? 0 : static_cast<To>(static_cast<int64_t>(from));
  } else {
    return static_cast<To>(from);
  }
}

}  // namespace weebill
