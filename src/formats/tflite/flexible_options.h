#pragma once

#include <flatbuffers/flexbuffers.h>

#include <algorithm>
#include <span>
#include <vector>

#include "model/refusal.h"

namespace weebill::formats::tflite {

/// The options of a custom operator or a composite, which are a FlexBuffer's map.
class FlexibleOptions {
 public:
  explicit FlexibleOptions(std::span<const uint8_t> bytes) : bytes_(bytes.begin(), bytes.end()) {
    std::vector<uint8_t> visited;
    if (!flexbuffers::VerifyBuffer(bytes_.data(), bytes_.size(), &visited)) refuse("its options are damaged");
  }

  bool has(const char* name) const { return !map()[name].IsNull(); }
  bool has_only(std::initializer_list<const char*> names) const {
    return std::cmp_equal(std::ranges::count_if(names, [&](const char* name) { return has(name); }), map().size());
  }
  /// 0 for anything but a number or a flag.
  double number(const char* name) const {
    const flexbuffers::Reference value = map()[name];
    return value.IsNumeric() || value.IsBool() ? value.AsDouble() : 0;
  }

 private:
  flexbuffers::Map map() const { return flexbuffers::GetRoot(bytes_).AsMap(); }

  /// The copy is aligned, as the reader needs.
  std::vector<uint8_t> bytes_;
};

}  // namespace weebill::formats::tflite
