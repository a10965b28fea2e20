#pragma once

#include <string>
#include <string_view>

#include "tools/files/array.h"

namespace weebill::tools {

inline bool is_npy(std::string_view bytes) { return bytes.starts_with("\x93NUMPY"); }

/// Whether NumPy has the type by itself.
bool is_numpys(const ElementFacts& element);

/// Reads any version of NumPy's format, in either byte order and either order of axes. Throws BadFile, which names
/// `path`.
Array parse_npy(std::string_view bytes, const std::string& path);

std::string to_npy(const Array& array);

}  // namespace weebill::tools
