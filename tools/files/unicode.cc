#include "tools/files/unicode.h"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

namespace weebill::tools {

namespace {

std::string normalized(const std::string& text, decltype(utf8proc_NFC)* normalize) {
  const std::shared_ptr<void> result(normalize(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
  return result ? static_cast<const char*>(result.get()) : text;
}

}  // namespace

std::string composed(const std::string& text) { return normalized(text, utf8proc_NFC); }
std::string decomposed(const std::string& text) { return normalized(text, utf8proc_NFD); }

}  // namespace weebill::tools
