#include "formats/native/container.h"

#include <weebill.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>
#include <utility>

#include "base/arithmetic.h"
#include "common/system/files.h"
#include "model/refusal.h"

namespace weebill::formats::native {

namespace {

std::string_view padding_after(uint64_t bytes) {
  static constexpr char kZeros[Header::kAlignment] = {};
  return {kZeros, static_cast<size_t>(-bytes % Header::kAlignment)};
}

}  // namespace

uint64_t checksum(std::string_view bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

uint64_t Header::digest_with(std::string_view index) const {
  return checksum(index, checksum({at<char>(this), offsetof(Header, digest)}));
}

Container open_container(std::string_view bytes, uint32_t version, bool checks_weights) {
  Header header{};
  bytes.copy(at<char>(&header), sizeof(header));
  if (header.version > version) {
    unsupported("it is of format version ", header.version, ", and Weebill " WEEBILL_VERSION " reads up to version ",
                version, ": use a newer Weebill");
  }
  const uint64_t index_end = sizeof(header) + uint64_t{header.index_bytes};
  const uint64_t weights_start = index_end + padding_after(index_end).size();
  if (bytes.size() < weights_start) refuse("it is truncated, before its weights");
  const Container container{bytes.substr(sizeof(header), header.index_bytes), bytes.substr(weights_start),
                            header.digest};
  if (header.digest != header.digest_with(container.index)) refuse("it is damaged: its graph's checksum is wrong");
  if (container.weights.size() != header.weight_bytes) {
    refuse(container.weights.size() < header.weight_bytes ? "it is truncated" : "it is damaged", ": it has ",
           container.weights.size(), " bytes of weights, not ", header.weight_bytes);
  }
  if (checks_weights && checksum(container.weights) != header.weight_checksum)
    refuse("it is damaged: its weights' checksum is wrong");
  return container;
}

uint64_t ContainerWriter::add_weights(std::string_view bytes) {
  weight_bytes_ += pieces_.emplace_back(padding_after(weight_bytes_)).size();
  pieces_.push_back(bytes);
  return std::exchange(weight_bytes_, weight_bytes_ + bytes.size());
}

void ContainerWriter::write(const std::string& path, std::string_view magic, uint32_t version,
                            std::string_view index) const {
  XXH3_state_t state;
  XXH3_64bits_reset(&state);
  for (const std::string_view piece : pieces_) XXH3_64bits_update(&state, piece.data(), piece.size());
  Header header{{}, version, static_cast<uint32_t>(index.size()), weight_bytes_, XXH3_64bits_digest(&state), 0};
  magic.copy(header.magic, sizeof(header.magic));
  header.digest = header.digest_with(index);
  std::vector<std::string_view> all = {
      {at<char>(&header), sizeof(header)}, index, padding_after(sizeof(header) + index.size())};
  all.insert(all.end(), pieces_.begin(), pieces_.end());
  if (const std::error_code error = os::write_whole_file(path, all)) refuse(path, ": ", error.message());
}

}  // namespace weebill::formats::native
