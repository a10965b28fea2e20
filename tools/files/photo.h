#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace weebill::tools {

/// Phones make up to 200 million pixels, and cameras that shift their sensor 240 million.
inline constexpr uint64_t kMostPixels = 250'000'000;
inline constexpr uint64_t kLongestSide = 65'535;

/// An upright view of 8-bit RGB levels, on the pixels as they were decoded.
struct Photo {
  size_t height;
  size_t width;
  /// At the top left.
  std::shared_ptr<const uint8_t> pixels;
  ptrdiff_t row_stride;
  ptrdiff_t column_stride;
  /// 0 if it is grey.
  ptrdiff_t channel_stride;

  uint8_t level(ptrdiff_t row, ptrdiff_t column, ptrdiff_t channel) const {
    return pixels.get()[row * row_stride + column * column_stride + channel * channel_stride];
  }
};

/// Whether a file that starts so is a JPEG, PNG, WebP, GIF, BMP or PNM picture.
bool is_photo(std::string_view start);

/// Reads WebP and any format of stb_image, drops its alpha, and turns it upright as its EXIF data says. One that is
/// past the limits is refused before it is decoded.
Photo parse_photo(const std::string& file, const std::string& path, uint64_t most_pixels = kMostPixels);
Photo load_photo(const std::string& path);

/// The share of a photo that classifiers are usually shown. One that has their size has been cropped already.
inline double usual_crop(const Photo& photo, size_t height, size_t width) {
  return photo.height == height && photo.width == width ? 1 : 0.875;
}

/// The central part of a photo, resized to rows of RGB levels from 0 to 255. The part has the proportions of the
/// result, and spans `crop` of the largest such part. With a `crop` of 0, the whole photo is stretched to fit.
std::vector<float> resize(const Photo& photo, size_t height, size_t width, double crop);

}  // namespace weebill::tools
