#include "examples/classify/weights.h"

#include <cstdint>
#include <cstring>
#include <nlohmann/json.hpp>

#include "tools/files/file.h"

namespace classify {

using weebill::tools::BadFile;
using weebill::tools::read_file;

// The file holds the little-endian length of a JSON header, that header, and the data that its offsets refer to.
Weights::Weights(const std::string& path) : path_(path), file_(read_file(path)) {
  uint64_t header_size = 0;
  constexpr size_t kHeader = sizeof(header_size);
  if (file_.size() <= kHeader || file_[kHeader] != '{') throw BadFile(path, "it is not a safetensors file");
  std::memcpy(&header_size, file_.data(), kHeader);
  if (header_size > file_.size() - kHeader) throw BadFile(path, "it is truncated within its header");
  const size_t data = kHeader + header_size;
  try {
    const auto header = nlohmann::json::parse(file_.substr(kHeader, header_size));
    for (const auto& [name, entry] : header.items()) {
      if (name == "__metadata__") continue;
      const size_t begin = entry.at("data_offsets").at(0);
      const size_t end = entry.at("data_offsets").at(1);
      if (begin > end) throw BadFile(path, "the offsets of " + name + " run backwards");
      if (end > file_.size() - data) throw BadFile(path, "it is truncated, and lacks the end of " + name);
      entries_[name] = {entry.at("dtype"), entry.at("shape"), data + begin, end - begin};
    }
  } catch (const nlohmann::json::exception& error) {
    throw BadFile(path, std::string("its header is damaged: ") + error.what());
  }
}

std::vector<float> Weights::tensor(const std::string& name, const std::vector<size_t>& shape) const {
  const auto found = entries_.find(name);
  if (found == entries_.end()) throw BadFile(path_, "it has no tensor " + name);
  const Entry& entry = found->second;
  if (entry.type != "F32" || entry.shape != shape) {
    throw BadFile(path_, name + " is " + entry.type + nlohmann::json(entry.shape).dump() + ", not F32" +
                             nlohmann::json(shape).dump());
  }
  size_t count = 1;
  for (const size_t extent : shape) count *= extent;
  if (entry.bytes != count * sizeof(float)) throw BadFile(path_, "the offsets of " + name + " don't fit its shape");
  std::vector<float> values(count);
  std::memcpy(values.data(), file_.data() + entry.offset, entry.bytes);
  return values;
}

}  // namespace classify
