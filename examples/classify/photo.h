#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace classify {

/// Rows of 8-bit RGB pixels.
struct Photo {
  size_t height;
  size_t width;
  std::vector<uint8_t> pixels;
};

/// Reads any format of stb_image, drops its alpha, and turns it upright as its EXIF data says.
Photo load_photo(const std::string& path);

/// The network's input, `size` pixels square with values from −1 to 1: the central square that spans 87.5% of the
/// shorter side, resized. A photo that is `size` pixels square already is taken whole.
std::vector<float> to_input(const Photo& photo, size_t size);

}  // namespace classify
