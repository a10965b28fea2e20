#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>

namespace weebill::test {

/// A folder that lasts as long as a test.
struct Folder {
  Folder() { std::filesystem::create_directory(path); }
  Folder(const Folder&) = delete;
  ~Folder() { std::filesystem::remove_all(path); }

  std::string operator/(const std::string& name) const { return path + "/" + name; }

  /// In place, as cp does. Returns the file's path.
  std::string write(const std::string& name, const std::string& bytes) const {
    std::filesystem::create_directories(std::filesystem::path(*this / name).parent_path());
    std::ofstream(*this / name, std::ios::binary) << bytes;
    return *this / name;
  }

  std::string read(const std::string& name) const {
    return (std::ostringstream() << std::ifstream(*this / name, std::ios::binary).rdbuf()).str();
  }

  const std::string path = testing::TempDir() + "weebill " + std::to_string(std::random_device()());
};

}  // namespace weebill::test
