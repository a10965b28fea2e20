#include "examples/classify/file.h"

#include <strings.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

namespace classify {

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
  if (strncasecmp(text, "<!doctype html", 14) == 0 || strncasecmp(text, "<html", 5) == 0) {
    throw BadFile(path, "it is an HTML page, perhaps from a failed download");
  }
  return bytes;
}

}  // namespace classify
