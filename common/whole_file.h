// How the library and the command both write files.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

namespace weebill {

/// Writes `pieces` in a row. The file appears whole or not at all, and one that was there stays until then, even if the
/// process is killed. A device or a pipe is written directly.
[[nodiscard]] inline std::error_code write_whole_file(const std::string& path,
                                                      std::span<const std::string_view> pieces) {
  namespace fs = std::filesystem;
  constexpr mode_t kMode = 0666;
  std::error_code error;
  const bool is_direct = fs::exists(path, error) && !fs::is_regular_file(path, error);
  const fs::path target = is_direct ? fs::path(path) : fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) return error;
  const fs::path draft = target.parent_path() / (".weebill-" + std::to_string(std::random_device()()));

  int file = is_direct ? open(path.c_str(), O_WRONLY | O_CLOEXEC) : -1;
  std::string unnamed;
#if defined(O_TMPFILE)
  // A file that has no name yet vanishes with its process. Not every file system has them.
  if (!is_direct && access("/proc/self/fd", X_OK) == 0)
    file = open(target.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kMode);
  if (!is_direct && file >= 0) unnamed = "/proc/self/fd/" + std::to_string(file);
#endif
  if (!is_direct && file < 0) file = open(draft.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kMode);
  if (file < 0) return {errno, std::generic_category()};

  const auto put = [&](std::string_view rest) {
    while (!rest.empty()) {
      const ssize_t count = write(file, rest.data(), rest.size());
      if (count < 0 && errno != EINTR) return false;
      rest.remove_prefix(std::max<ssize_t>(count, 0));
    }
    return true;
  };
  const auto publish = [&] {
    return fsync(file) == 0 &&
           (unnamed.empty() || linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, draft.c_str(), AT_SYMLINK_FOLLOW) == 0) &&
           rename(draft.c_str(), target.c_str()) == 0;
  };
  if (!std::ranges::all_of(pieces, put) || !(is_direct || publish())) {
    error = {errno, std::generic_category()};
    if (!is_direct) unlink(draft.c_str());
  }
  close(file);
  return error;
}

}  // namespace weebill
