#include "tools/files/photo_container.h"

#include <libexif/exif-data.h>

#include <cstdint>
#include <memory>
#include <string>

namespace weebill::tools {
namespace {

constexpr std::string_view kExifHeader("Exif\0\0", 6);

const uint8_t* bytes_of(std::string_view file) { return reinterpret_cast<const uint8_t*>(file.data()); }

/// Calls visit(marker, contents) for each segment before the first scan, and returns where that starts.
template <class Visit>
size_t for_each_jpeg_segment(std::string_view file, Visit visit) {
  constexpr uint8_t kStartOfScan = 0xDA;
  size_t segment = 2;
  // Decoders pass over stray bytes between segments.
  while ((segment = file.find('\xFF', segment)) != std::string_view::npos && segment + 4 <= file.size()) {
    const uint8_t marker = file[segment + 1];
    if (marker == kStartOfScan) break;
    if (marker == 0xFF) {
      ++segment;
      continue;
    }
    const size_t length = exif_get_short(bytes_of(file) + segment + 2, EXIF_BYTE_ORDER_MOTOROLA);
    if (length >= 2) visit(marker, file.substr(segment + 4, length - 2));
    segment += 2 + length;
  }
  return segment;
}

/// A PNG's chunk is its length, its type, its data and a checksum. A WebP's starts with its type, and is padded to two.
std::string_view find_exif_chunk(std::string_view file) {
  const bool is_riff = is_webp(file);
  for (uint64_t chunk = is_riff ? 12 : 8; chunk + 8 <= file.size();) {
    const uint64_t length = exif_get_long(bytes_of(file) + chunk + (is_riff ? 4 : 0),
                                          is_riff ? EXIF_BYTE_ORDER_INTEL : EXIF_BYTE_ORDER_MOTOROLA);
    if (is_riff ? file.substr(chunk, 4) == "EXIF" : file.substr(chunk + 4, 4) == "eXIf")
      return file.substr(chunk + 8, length);
    chunk += 8 + length + (is_riff ? length % 2 : 4);
  }
  return {};
}

std::string_view find_exif(std::string_view file) {
  constexpr uint8_t kApplication1 = 0xE1;
  if (!is_jpeg(file)) return is_png(file) || is_webp(file) ? find_exif_chunk(file) : "";
  std::string_view found;
  for_each_jpeg_segment(file, [&](uint8_t marker, std::string_view contents) {
    if (found.empty() && marker == kApplication1 && contents.starts_with(kExifHeader)) found = contents;
  });
  return found;
}

}  // namespace

bool is_truncated_jpeg(std::string_view file) {
  // The segments before the first scan may hold a thumbnail, which has an end marker of its own.
  return is_jpeg(file) &&
         file.find("\xFF\xD9", for_each_jpeg_segment(file, [](uint8_t, std::string_view) {})) == std::string_view::npos;
}

int exif_orientation(std::string_view file) {
  // libexif wants JPEG's header, which a chunk may or may not have.
  std::string source(find_exif(file));
  if (!source.starts_with(kExifHeader)) source.insert(0, kExifHeader);
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
      exif_data_new_from_data(bytes_of(source), static_cast<unsigned>(source.size())), exif_data_unref);
  // It also turns an orientation that was stored in 32 bits into one of 16.
  const ExifEntry* entry = exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  const int orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
  return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

}  // namespace weebill::tools
