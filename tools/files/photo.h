#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace weebill::tools {

/// Rows of 8-bit RGB pixels.
struct Photo {
  size_t height;
  size_t width;
  std::vector<uint8_t> pixels;
};

/// Reads any format of stb_image, drops its alpha, and turns it upright as its EXIF data says.
Photo parse_photo(const std::string& file, const std::string& path);
Photo load_photo(const std::string& path);

/// The share of a photo that classifiers are usually shown. One that has their size has been cropped already.
inline double usual_crop(const Photo& photo, size_t height, size_t width) {
  return photo.height == height && photo.width == width ? 1 : 0.875;
}

/// The central part of a photo, resized to rows of RGB levels from 0 to 255. The part has the proportions of the
/// result, and spans `crop` of the largest such part. With a `crop` of 0, the whole photo is stretched to fit.
std::vector<float> resize(const Photo& photo, size_t height, size_t width, double crop);

}  // namespace weebill::tools
