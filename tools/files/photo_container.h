// What lies around a photo's pixels in its file.
#pragma once

#include <string_view>

namespace weebill::tools {

inline bool is_jpeg(std::string_view file) { return file.starts_with("\xFF\xD8"); }
inline bool is_png(std::string_view file) { return file.starts_with("\x89PNG"); }
inline bool is_webp(std::string_view file) {
  return file.starts_with("RIFF") && file.size() >= 12 && file.substr(8, 4) == "WEBP";
}

/// Newer versions of stb_image fill in what a JPEG lacks, and say nothing.
bool is_truncated_jpeg(std::string_view file);

/// From 1, which is upright, to 8.
int exif_orientation(std::string_view file);

}  // namespace weebill::tools
