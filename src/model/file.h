#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace weebill {

/// A file's bytes, mapped read-only, or a caller's own.
class File {
 public:
  explicit File(const std::string& path);
  explicit File(std::string_view bytes) : bytes_(bytes) {}

  std::string_view bytes() const { return bytes_; }

  /// Lets the system drop the pages under `part`, which are read again if they are needed.
  void release(std::string_view part) const;

 private:
  std::string_view bytes_;
  std::shared_ptr<void> mapping_;
};

/// What the bytes are, as in "an HTML page", if they are a well-known thing that is no model. Otherwise NULL.
const char* describe_other_file(std::string_view bytes);

inline constexpr std::string_view kNativeMagic = "\x89WEEBILL";
inline bool is_native(std::string_view bytes) { return bytes.starts_with(kNativeMagic); }
inline bool is_tflite(std::string_view bytes) { return bytes.size() >= 8 && bytes.substr(4, 4) == "TFL3"; }

}  // namespace weebill
