#include "tools/files/npz.h"

#include <minizip/unzip.h>

#include <functional>
#include <memory>

#include "tools/files/file.h"
#include "tools/files/npy.h"

namespace weebill::tools {

namespace {

constexpr std::string_view kExtension = ".npy";
constexpr const char* kDamaged = "it is a truncated or damaged .npz file";

/// Calls visit(archive, name, bytes) with the archive at each of its arrays.
void for_each_array(const std::string& path, const std::function<void(unzFile, const std::string&, uint64_t)>& visit) {
  const std::unique_ptr<void, decltype(&unzClose)> archive(unzOpen64(path.c_str()), unzClose);
  if (!archive) throw BadFile(path, kDamaged);
  std::string name(UINT16_MAX, '\0');
  for (int status = unzGoToFirstFile(archive.get()); status != UNZ_END_OF_LIST_OF_FILE;
       status = unzGoToNextFile(archive.get())) {
    unz_file_info64 member;
    if (status != UNZ_OK ||
        unzGetCurrentFileInfo64(archive.get(), &member, name.data(), name.size(), nullptr, 0, nullptr, 0) != UNZ_OK)
      throw BadFile(path, kDamaged);
    if (std::string_view(name).substr(0, member.size_filename).ends_with(kExtension))
      visit(archive.get(), name.substr(0, member.size_filename - kExtension.size()), member.uncompressed_size);
  }
}

}  // namespace

std::vector<std::string> names_in_npz(const std::string& path) {
  const std::string start = read_start(path, 4);
  if (!is_zip(start)) return {};
  std::vector<std::string> names;
  // An empty archive is only its last record.
  if (start[2] != '\x05')
    for_each_array(path, [&](unzFile, const std::string& name, uint64_t) { names.push_back(name); });
  if (names.empty()) throw BadFile(path, "it is a ZIP archive with no arrays, and so no .npz file");
  return names;
}

Array load_from_npz(const std::string& path, const std::string& name, uint64_t most_bytes) {
  const std::string where = path + ", in the array " + name;
  std::string bytes;
  for_each_array(path, [&](unzFile archive, const std::string& found, uint64_t size) {
    if (found != name) return;
    if (!bytes.empty()) throw BadFile(path, "it has two arrays named " + name);
    if (size > most_bytes) throw BadFile(where, "its " + std::to_string(size) + " bytes are past the memory limit");
    if (unzOpenCurrentFile(archive) != UNZ_OK) throw BadFile(path, kDamaged);
    char block[1 << 16];
    int count = 0;
    while ((count = unzReadCurrentFile(archive, block, sizeof(block))) > 0) bytes.append(block, count);
    if (unzCloseCurrentFile(archive) != UNZ_OK || count < 0) throw BadFile(path, kDamaged);
  });
  return parse_npy(bytes, where);
}

}  // namespace weebill::tools
