#include "tools/files/file.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>

#include "common/system/files.h"
#include "common/text.h"

namespace weebill::tools {

std::string read_file(const std::string& path) {
  const auto close = [](std::FILE* stream) { std::fclose(stream); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"));
  if (!file) throw BadFile(path, std::strerror(errno));
  std::string bytes;
  char block[1 << 16];
  while (const size_t count = std::fread(block, 1, sizeof(block), file.get())) bytes.append(block, count);
  if (std::ferror(file.get()) != 0) throw BadFile(path, std::strerror(errno));

  if (bytes.empty()) throw BadFile(path, "it is empty");
  if (bytes.starts_with("version https://git-lfs")) throw BadFile(path, "it is a Git LFS pointer: run `git lfs pull`");
  const char* const text = bytes.c_str() + std::strspn(bytes.c_str(), " \t\r\n");
  if (starts_with_any_case(text, "<!doctype html") || starts_with_any_case(text, "<html")) {
    throw BadFile(path, "it is an HTML page, perhaps from a failed download");
  }
  return bytes;
}

std::string read_start(const std::string& path, size_t count) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return {};
  std::ifstream file(path, std::ios::binary);
  if (!file) throw BadFile(path, std::strerror(errno));
  std::string bytes(count, '\0');
  bytes.resize(file.read(bytes.data(), static_cast<std::streamsize>(count)).gcount());
  return bytes;
}

std::string read_text(const std::string& path) {
  const std::string bytes = read_file(path);
  if (bytes.find('\0') != std::string::npos) throw BadFile(path, "it is not text in UTF-8");
  return std::string(without_byte_order_mark(bytes));
}

void write_file(const std::string& path, std::string_view bytes) {
  if (const std::error_code error = os::write_whole_file(path, {&bytes, 1})) throw BadFile(path, error.message());
}

}  // namespace weebill::tools
