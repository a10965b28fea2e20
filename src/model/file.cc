#include "model/file.h"

#include "base/arithmetic.h"
#include "common/system/files.h"
#include "common/system/process.h"
#include "common/text.h"
#include "model/refusal.h"

namespace weebill {

File::File(const std::string& path) {
  std::error_code error;
  const os::OpenFile file(path, error);
  if (!error && !file.is_regular()) refuse("it is not a regular file");
  if (!error && file.size() != 0) mapping_ = file.map(error);
  if (error) refuse(error.message());
  bytes_ = {static_cast<const char*>(mapping_.get()), static_cast<size_t>(file.size())};
}

void File::release(std::string_view part) const {
  const size_t offset = bits_as<uintptr_t>(part.data()) - bits_as<uintptr_t>(bytes_.data());
  if (mapping_ == nullptr || offset >= bytes_.size()) return;
  const size_t begin = round_down(offset, os::page_bytes());
  os::discard_pages(at(mapping_.get(), begin), offset + part.size() - begin);
}

const char* describe_other_file(std::string_view bytes) {
  constexpr std::pair<std::string_view, const char*> kStarts[] = {
      {"version https://git-lfs", "a Git LFS pointer: run `git lfs pull`"},
      {"PK\x03\x04", "a ZIP archive, as PyTorch and Keras save: export the model to ONNX or TFLite"},
      {"\x89HDF", "an HDF5 file, as Keras saves: export the model to ONNX or TFLite"},
      {"\x80\x02", "a Python pickle: export the model to ONNX"},
      {"\x1F\x8B", "compressed with gzip: unpack it"},
      {"\x89WEECACH", "a cache of packed weights"},
      {"GGUF", "a GGUF file"},
      {"\x93NUMPY", "a NumPy array"},
      {"\x89PNG", "a PNG picture"},
      {"\xFF\xD8\xFF", "a JPEG picture"},
      {"%PDF", "a PDF document"},
  };
  if (bytes.empty()) return "empty";
  for (const auto& [start, description] : kStarts) {
    if (bytes.starts_with(start)) return description;
  }
  if (bytes.size() > 10 && bytes.substr(4, 4) == "ORTM")
    return "in ONNX Runtime's own format: use the ONNX file that it was made from";
  if (bytes.size() > 10 && bytes.substr(5, 5) == std::string_view("\0\0\0{\"", 5))
    return "a safetensors file, which has weights and no graph";
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  bytes.remove_prefix(std::min(bytes.find_first_not_of(" \t\r\n"), bytes.size()));
  for (const std::string_view tag : {"<!doctype html", "<html"}) {
    if (starts_with_any_case(bytes, tag)) return "an HTML page, perhaps from a failed download";
  }
  return bytes.starts_with("{\"") || bytes.starts_with("{\n") || bytes.starts_with("<?xml")
             ? "text, such as JSON or XML"
             : nullptr;
}

}  // namespace weebill
