// The entries that every importer makes of what its format says about a model. weebill.h describes them.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "model/model.h"

namespace weebill {

/// "weebill." goes before the key. Here and below, an empty value is left out.
inline void add_standard_metadata(Model& model, std::string_view key, std::string_view value) {
  if (!value.empty()) model.add_metadata("weebill." + std::string(key), value);
}

/// Writes the entries of one input or output.
class PortMetadata {
 public:
  /// `kind` is "input" or "output".
  PortMetadata(Model& model, const char* kind, size_t index);

  void add(std::string_view name, std::string_view value) const {
    if (!value.empty()) model_.add_metadata(prefix_ + std::string(name), value);
  }
  void add(std::string_view name, std::span<const float> numbers) const;

 private:
  Model& model_;
  std::string prefix_;
};

}  // namespace weebill
