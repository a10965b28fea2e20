#pragma once

#include <stdexcept>
#include <string>

namespace classify {

/// A file can't be used.
struct BadFile : std::runtime_error {
  BadFile(const std::string& path, const std::string& reason) : std::runtime_error(path + ": " + reason) {}
};

/// Throws BadFile if it can't be read, is empty, or is what a failed download leaves behind.
std::string read_file(const std::string& path);

}  // namespace classify
