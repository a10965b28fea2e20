#include "tools/files/photo.h"

#include <libexif/exif-data.h>
#include <stb_image.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <memory>
#include <utility>

#include "tools/files/file.h"

namespace weebill::tools {
namespace {

const uint8_t* bytes_of(const std::string& file) { return reinterpret_cast<const uint8_t*>(file.data()); }

/// Newer versions of stb_image fill in what a JPEG lacks, and say nothing.
bool is_truncated_jpeg(const std::string& file) {
  if (!file.starts_with("\xFF\xD8")) return false;
  // The segments before the first scan may hold a thumbnail, which has an end marker of its own.
  size_t segment = 2;
  while (segment + 4 <= file.size() && file[segment] == '\xFF' && file[segment + 1] != '\xDA') {
    const bool is_fill = file[segment + 1] == '\xFF';
    segment += is_fill ? 1 : 2 + exif_get_short(bytes_of(file) + segment + 2, EXIF_BYTE_ORDER_MOTOROLA);
  }
  return file.find("\xFF\xD9", segment) == std::string::npos;
}

/// libexif finds the data in a JPEG by itself. A PNG's must be handed to it, behind the header that JPEG uses.
std::string exif_of_png(const std::string& file) {
  constexpr size_t kChunkFrame = 12;  // Its length, type and checksum.
  for (size_t chunk = 8; chunk + kChunkFrame <= file.size();) {
    const size_t length = exif_get_long(bytes_of(file) + chunk, EXIF_BYTE_ORDER_MOTOROLA);
    if (file.compare(chunk + 4, 4, "eXIf") == 0) return std::string("Exif\0\0", 6) + file.substr(chunk + 8, length);
    chunk += kChunkFrame + length;
  }
  return {};
}

/// From 1, which is upright, to 8.
int exif_orientation(const std::string& file) {
  const std::string source = file.starts_with("\x89PNG") ? exif_of_png(file) : file;
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
      exif_data_new_from_data(bytes_of(source), static_cast<unsigned>(source.size())), exif_data_unref);
  const ExifEntry* entry = exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  const int orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
  return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

Photo turn_upright(const uint8_t* stored, size_t height, size_t width, int orientation) {
  const bool transposed = orientation >= 5;
  const bool mirrors_columns = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool mirrors_rows = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Photo photo = {transposed ? width : height, transposed ? height : width, std::vector<uint8_t>(height * width * 3)};
  for (size_t row = 0; row < height; ++row) {
    for (size_t column = 0; column < width; ++column) {
      size_t y = mirrors_rows ? height - 1 - row : row;
      size_t x = mirrors_columns ? width - 1 - column : column;
      if (transposed) std::swap(y, x);
      std::copy_n(stored + (row * width + column) * 3, 3, &photo.pixels[(y * photo.width + x) * 3]);
    }
  }
  return photo;
}

/// Resizes the central `span` of an axis from `length` to `size` items, for data laid out as [outer, axis, inner].
/// The bilinear filter widens when it shrinks, so that every pixel counts.
template <class T>
std::vector<float> resize_axis(const std::vector<T>& data, size_t length, size_t inner, double span, size_t size) {
  const size_t outer = data.size() / (length * inner);
  const double step = span / static_cast<double>(size);
  const double radius = std::max(step, 1.0);
  std::vector<float> result(outer * size * inner);
  for (size_t target = 0; target < size; ++target) {
    const double centre = (static_cast<double>(length) - span + step - 1) / 2 + static_cast<double>(target) * step;
    const auto first = static_cast<size_t>(std::max(std::ceil(centre - radius), 0.0));
    const size_t end = std::min(static_cast<size_t>(centre + radius) + 1, length);
    const auto weight = [&](size_t source) { return radius - std::abs(static_cast<double>(source) - centre); };
    double total = 0;
    for (size_t source = first; source < end; ++source) total += weight(source);
    for (size_t source = first; source < end; ++source) {
      const auto share = static_cast<float>(weight(source) / total);
      for (size_t line = 0; line < outer; ++line) {
        for (size_t item = 0; item < inner; ++item) {
          result[(line * size + target) * inner + item] += share * data[(line * length + source) * inner + item];
        }
      }
    }
  }
  return result;
}

}  // namespace

Photo load_photo(const std::string& path) { return parse_photo(read_file(path), path); }

Photo parse_photo(const std::string& file, const std::string& path) {
  if (file.size() > INT_MAX) throw BadFile(path, "it is larger than 2 GB");
  if (is_truncated_jpeg(file)) throw BadFile(path, "it is a truncated JPEG");
  int width = 0;
  int height = 0;
  const std::unique_ptr<uint8_t, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(bytes_of(file), static_cast<int>(file.size()), &width, &height, nullptr, 3),
      stbi_image_free);
  if (!pixels || width == 0 || height == 0) {
    throw BadFile(path, "it is damaged, or not a JPEG, PNG, BMP or GIF picture");
  }
  return turn_upright(pixels.get(), height, width, exif_orientation(file));
}

std::vector<float> resize(const Photo& photo, size_t height, size_t width, double crop) {
  const auto step = [](size_t from, size_t to) { return static_cast<double>(from) / static_cast<double>(to); };
  const double cropped_step = crop * std::min(step(photo.height, height), step(photo.width, width));
  const auto span = [&](size_t from, size_t to) {
    return crop == 0 ? static_cast<double>(from) : cropped_step * static_cast<double>(to);
  };
  const std::vector<float> rows =
      resize_axis(photo.pixels, photo.height, photo.width * 3, span(photo.height, height), height);
  return resize_axis(rows, photo.width, 3, span(photo.width, width), width);
}

}  // namespace weebill::tools
