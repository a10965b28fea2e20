#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

namespace weebill::formats::tflite {

/// The ZIP archive that follows a model with metadata. TFLite's tools store its members uncompressed, so that they can
/// be read in place.
class AssociatedFiles {
 public:
  explicit AssociatedFiles(std::string_view file) : file_(file), allowance_(4 * uint64_t{file.size()}) {}

  /// None without an archive, or with a damaged one.
  std::vector<std::string_view> names();
  /// Refuses a member that is missing, compressed or damaged.
  std::string_view read(std::string_view name);

 private:
  void read_directory();

  std::string_view file_;
  /// From where the archive's offsets count.
  std::string_view archive_;
  /// Each member's record in the central directory.
  std::map<std::string_view, std::string_view> records_;
  /// Many tensors may name one large member.
  uint64_t allowance_;
};

}  // namespace weebill::formats::tflite
