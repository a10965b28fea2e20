// What a .weebill file and a cache file have in common: a header, an index and aligned weights, all with checksums.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace weebill::formats::native {

/// The numbers are little-endian. The index follows it, and the weights start at the next multiple of kAlignment.
struct Header {
  char magic[8];
  uint32_t version;
  uint32_t index_bytes;
  uint64_t weight_bytes;
  uint64_t weight_checksum;
  /// Of all before it and of the index, and so in effect of the whole file.
  uint64_t digest;

  static constexpr size_t kAlignment = 64;

  uint64_t digest_with(std::string_view index) const;
};

struct Container {
  std::string_view index;
  std::string_view weights;
  uint64_t digest;
};

/// `bytes` start with the right magic number. Refuses a file that is cut, damaged or newer than `version`.
Container open_container(std::string_view bytes, uint32_t version, bool checks_weights);

class ContainerWriter {
 public:
  /// Returns where they start among the weights. They are read only by write().
  uint64_t add_weights(std::string_view bytes);
  /// The file appears whole or not at all.
  void write(const std::string& path, std::string_view magic, uint32_t version, std::string_view index) const;

 private:
  std::vector<std::string_view> pieces_;
  uint64_t weight_bytes_ = 0;
};

uint64_t checksum(std::string_view bytes, uint64_t seed = 0);

}  // namespace weebill::formats::native
