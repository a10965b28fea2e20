#include "tools/files/file.h"

#include <strings.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <random>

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
  if (strncasecmp(text, "<!doctype html", 14) == 0 || strncasecmp(text, "<html", 5) == 0) {
    throw BadFile(path, "it is an HTML page, perhaps from a failed download");
  }
  return bytes;
}

void write_file(const std::string& path, std::string_view bytes) {
  namespace fs = std::filesystem;
  const bool is_direct = fs::exists(path) && !fs::is_regular_file(path);
  const fs::path target = is_direct ? fs::path(path) : fs::weakly_canonical(fs::absolute(path));
  const fs::path draft =
      is_direct ? target : target.parent_path() / (".weebill-" + std::to_string(std::random_device()()));
  std::FILE* const file = std::fopen(draft.c_str(), is_direct ? "wb" : "wbx");
  if (file == nullptr) throw BadFile(path, std::strerror(errno));
  const bool is_written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() && std::fflush(file) == 0 &&
                          (is_direct || fsync(fileno(file)) == 0);
  if (std::fclose(file) == 0 && is_written && (is_direct || std::rename(draft.c_str(), target.c_str()) == 0)) return;
  const std::string reason = std::strerror(errno);
  if (!is_direct) std::remove(draft.c_str());
  throw BadFile(path, reason);
}

}  // namespace weebill::tools
