#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace weebill::tools {

/// A file can't be used.
struct BadFile : std::runtime_error {
  BadFile(const std::string& path, const std::string& reason) : std::runtime_error(path + ": " + reason) {}
};

/// Throws BadFile if it can't be read, is empty, or is what a failed download leaves behind.
std::string read_file(const std::string& path);

/// Up to `count` bytes. Nothing of what is no regular file, since a pipe would lose them.
std::string read_start(const std::string& path, size_t count);

inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

/// UTF-8 without its byte-order mark.
std::string read_text(const std::string& path);

/// The file appears whole or not at all.
void write_file(const std::string& path, std::string_view bytes);

}  // namespace weebill::tools
