#include "formats/tflite/associated_files.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "model/refusal.h"

namespace weebill::formats::tflite {
namespace {

// The sizes of ZIP's records, before their names and comments.
constexpr size_t kLocalHeaderBytes = 30;
constexpr size_t kDirectoryRecordBytes = 46;
constexpr size_t kEndRecordBytes = 22;

void verify(bool condition) {
  if (!condition) refuse("its archive of associated files is missing or damaged");
}

std::string_view part(std::string_view bytes, uint64_t offset, uint64_t size) {
  verify(offset <= bytes.size() && size <= bytes.size() - offset);
  return bytes.substr(offset, size);
}

uint64_t field(std::string_view record, size_t offset, size_t size) {
  uint64_t number = 0;
  std::memcpy(&number, part(record, offset, size).data(), size);
  return number;
}

uint32_t crc32(std::string_view bytes) {
  static constexpr auto kRemainders = [] {
    std::array<uint32_t, 256> remainders{};
    for (uint32_t byte = 0; uint32_t& remainder : remainders) {
      remainder = byte++;
      for (int bit = 0; bit < 8; ++bit) remainder = (remainder >> 1) ^ (remainder % 2 * 0xEDB88320);
    }
    return remainders;
  }();
  uint32_t crc = UINT32_MAX;
  for (const char byte : bytes) crc = (crc >> 8) ^ kRemainders[static_cast<uint8_t>(crc ^ byte)];
  return ~crc;
}

}  // namespace

void AssociatedFiles::read_directory() {
  const std::string_view file = file_;
  const size_t tail = file.size() - std::min<size_t>(file.size(), kEndRecordBytes + UINT16_MAX);
  const size_t found = file.substr(tail).rfind("PK\x05\x06");
  verify(found != std::string_view::npos);
  const size_t end = tail + found;
  const uint64_t directory_bytes = field(file.substr(end), 12, 4);
  const uint64_t directory_offset = field(file.substr(end), 16, 4);
  verify(directory_bytes + directory_offset <= end);
  archive_ = file.substr(end - directory_bytes - directory_offset);
  for (std::string_view rest = archive_.substr(directory_offset, directory_bytes); !rest.empty();) {
    verify(rest.starts_with("PK\x01\x02") && records_.size() < UINT16_MAX);
    const uint64_t name_bytes = field(rest, 28, 2);
    const std::string_view record =
        part(rest, 0, kDirectoryRecordBytes + name_bytes + field(rest, 30, 2) + field(rest, 32, 2));
    records_[record.substr(kDirectoryRecordBytes, name_bytes)] = record;
    rest.remove_prefix(record.size());
  }
}

std::vector<std::string_view> AssociatedFiles::names() try {
  if (records_.empty()) read_directory();
  std::vector<std::string_view> names;
  names.reserve(records_.size());
  for (const auto& [name, record] : records_) names.push_back(name);
  return names;
} catch (const Refusal&) {
  return {};
}

std::string_view AssociatedFiles::read(std::string_view name) {
  if (records_.empty()) read_directory();
  const auto found = records_.find(name);
  if (found == records_.end()) refuse("its archive lacks the file \"", name.substr(0, 100), "\"");
  const std::string_view record = found->second;
  if (field(record, 10, 2) != 0) refuse("its file \"", name.substr(0, 100), "\" is compressed");
  const uint64_t offset = field(record, 42, 4);
  const std::string_view header = part(archive_, offset, kLocalHeaderBytes);
  const std::string_view contents =
      part(archive_, offset + kLocalHeaderBytes + field(header, 26, 2) + field(header, 28, 2), field(record, 24, 4));
  verify(contents.size() <= allowance_);
  allowance_ -= contents.size();
  verify(crc32(contents) == field(record, 16, 4));
  return contents;
}

}  // namespace weebill::formats::tflite
