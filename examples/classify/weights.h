#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace classify {

/// The tensors of a safetensors file.
class Weights {
 public:
  explicit Weights(const std::string& path);

  /// Throws BadFile unless the file has this tensor, in FP32 and of this shape.
  std::vector<float> tensor(const std::string& name, const std::vector<size_t>& shape) const;

 private:
  struct Entry {
    std::string type;
    std::vector<size_t> shape;
    size_t offset;
    size_t bytes;
  };

  std::string path_;
  std::string file_;
  std::map<std::string, Entry> entries_;
};

}  // namespace classify
