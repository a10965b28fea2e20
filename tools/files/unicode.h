// An accent may be part of its letter, or follow it, as in names that come from macOS. Both look the same.
#pragma once

#include <string>

namespace weebill::tools {

/// In Unicode's forms NFC and NFD. What is not UTF-8 stays as it is.
std::string composed(const std::string& text);
std::string decomposed(const std::string& text);

}  // namespace weebill::tools
