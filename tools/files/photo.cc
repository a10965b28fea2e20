#include "tools/files/photo.h"

#include <stb_image.h>
#include <webp/decode.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <tuple>
#include <utility>

#include "tools/files/file.h"
#include "tools/files/photo_container.h"

namespace weebill::tools {
namespace {

/// As the file stores it.
Photo decode(const std::string& file, const std::string& path, uint64_t most_pixels) {
  constexpr const char* kDamaged = "it is damaged, or not a JPEG, PNG, WebP, BMP or GIF picture";
  const auto* const bytes = reinterpret_cast<const uint8_t*>(file.data());
  const auto size = static_cast<int>(file.size());
  int width = 0;
  int height = 0;
  int channels = 3;
  if (is_webp(file)) {
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(bytes, size, &features) != VP8_STATUS_OK) throw BadFile(path, kDamaged);
    if (features.has_animation != 0) throw BadFile(path, "it is an animation");
    std::tie(width, height) = std::pair(features.width, features.height);
  } else if (stbi_info_from_memory(bytes, size, &width, &height, &channels) == 0) {
    if (!is_png(file) || file.size() < 24) throw BadFile(path, kDamaged);
    // stb_image doesn't tell the size of a PNG that is past its own limit, but the first chunk does.
    for (size_t index = 16; index < 20; ++index) {
      width = static_cast<int>(static_cast<unsigned>(width) << 8 | bytes[index]);
      height = static_cast<int>(static_cast<unsigned>(height) << 8 | bytes[index + 4]);
    }
  }
  // A BMP whose rows run downwards has a negative height.
  const uint64_t rows = std::abs(int64_t{height});
  const uint64_t columns = std::abs(int64_t{width});
  if (rows * columns > most_pixels || std::max(rows, columns) > kLongestSide) {
    throw BadFile(path, "it has " + std::to_string(columns) + " × " + std::to_string(rows) +
                            " pixels, and the limit is " + std::to_string(most_pixels) + " in all, and " +
                            std::to_string(kLongestSide) + " on a side");
  }
  const auto pixels =
      is_webp(file) ? std::shared_ptr<uint8_t>(WebPDecodeRGB(bytes, size, &width, &height), WebPFree)
                    : std::shared_ptr<uint8_t>(stbi_load_from_memory(bytes, size, &width, &height, nullptr, channels),
                                               stbi_image_free);
  if (!pixels || width <= 0 || height <= 0) throw BadFile(path, kDamaged);
  return {static_cast<size_t>(height), static_cast<size_t>(width), pixels, ptrdiff_t{width} * channels, channels,
          channels < 3 ? 0 : 1};
}

Photo turned_upright(Photo photo, int orientation) {
  const auto mirror = [&](size_t size, ptrdiff_t& stride) {
    photo.pixels = {photo.pixels, photo.pixels.get() + static_cast<ptrdiff_t>(size - 1) * stride};
    stride = -stride;
  };
  if (orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8)
    mirror(photo.width, photo.column_stride);
  if (orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7)
    mirror(photo.height, photo.row_stride);
  if (orientation >= 5) {
    std::swap(photo.height, photo.width);
    std::swap(photo.row_stride, photo.column_stride);
  }
  return photo;
}

/// The source's rows or columns that make one of the result's, and the share of each.
struct Taps {
  size_t first;
  std::vector<float> shares;
};

/// For resizing the central `span` of an axis from `length` to `size`. The bilinear filter widens when it shrinks, so
/// that every pixel counts.
std::vector<Taps> taps_along(size_t length, double span, size_t size) {
  const double step = span / static_cast<double>(size);
  const double radius = std::max(step, 1.0);
  std::vector<Taps> all(size);
  for (size_t target = 0; target < size; ++target) {
    const double centre = (static_cast<double>(length) - span + step - 1) / 2 + static_cast<double>(target) * step;
    const auto first = static_cast<size_t>(std::max(std::ceil(centre - radius), 0.0));
    const size_t end = std::min(static_cast<size_t>(centre + radius) + 1, length);
    const auto weight = [&](size_t source) { return radius - std::abs(static_cast<double>(source) - centre); };
    double total = 0;
    for (size_t source = first; source < end; ++source) total += weight(source);
    all[target].first = first;
    for (size_t source = first; source < end; ++source)
      all[target].shares.push_back(static_cast<float>(weight(source) / total));
  }
  return all;
}

}  // namespace

bool is_photo(std::string_view start) {
  return is_jpeg(start) || is_png(start) || is_webp(start) ||
         std::ranges::any_of(std::initializer_list<const char*>{"GIF8", "BM", "P5", "P6"},
                             [&](const char* magic) { return start.starts_with(magic); });
}

Photo load_photo(const std::string& path) { return parse_photo(read_file(path), path); }

Photo parse_photo(const std::string& file, const std::string& path, uint64_t most_pixels) {
  if (file.size() > INT_MAX) throw BadFile(path, "it is larger than 2 GB");
  if (is_truncated_jpeg(file)) throw BadFile(path, "it is a truncated JPEG");
  return turned_upright(decode(file, path, most_pixels), exif_orientation(file));
}

std::vector<float> resize(const Photo& photo, size_t height, size_t width, double crop) {
  const auto step = [](size_t from, size_t to) { return static_cast<double>(from) / static_cast<double>(to); };
  const double cropped_step = crop * std::min(step(photo.height, height), step(photo.width, width));
  const auto taps = [&](size_t from, size_t to) {
    return taps_along(from, crop == 0 ? static_cast<double>(from) : cropped_step * static_cast<double>(to), to);
  };
  const std::vector<Taps> columns = taps(photo.width, width);
  std::vector<float> result;
  result.reserve(height * width * 3);
  std::vector<float> line;
  for (const Taps& rows : taps(photo.height, height)) {
    line.assign(photo.width * 3, 0);
    for (size_t row = rows.first; const float share : rows.shares) {
      for (size_t column = 0; column < photo.width; ++column) {
        for (size_t channel = 0; channel < 3; ++channel)
          line[column * 3 + channel] += share * photo.level(row, column, channel);
      }
      ++row;
    }
    for (const Taps& sources : columns) {
      for (size_t channel = 0; channel < 3; ++channel) {
        float& sum = result.emplace_back();
        for (size_t column = sources.first; const float share : sources.shares)
          sum += share * line[column++ * 3 + channel];
      }
    }
  }
  return result;
}

}  // namespace weebill::tools
