#pragma once

#include <algorithm>
#include <string_view>

namespace weebill {

/// `lower_case` is ASCII.
inline bool starts_with_any_case(std::string_view text, std::string_view lower_case) {
  const auto lowered = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
  return std::ranges::equal(text.substr(0, lower_case.size()), lower_case, {}, lowered);
}

}  // namespace weebill
