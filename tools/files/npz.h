#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/files/array.h"

namespace weebill::tools {

inline bool is_zip(std::string_view bytes) {
  return bytes.starts_with("PK\x03\x04") || bytes.starts_with("PK\x05\x06");
}

/// The names of the arrays in one of NumPy's archives. None for a file that is no ZIP archive.
std::vector<std::string> names_in_npz(const std::string& path);

/// One that takes more than `most_bytes` is refused before it is inflated.
Array load_from_npz(const std::string& path, const std::string& name, uint64_t most_bytes);

}  // namespace weebill::tools
