#include "model/metadata.h"

#include <charconv>

#include "model/refusal.h"

namespace weebill {

PortMetadata::PortMetadata(Model& model, const char* kind, size_t index)
    : model_(model), prefix_(joined("weebill.", kind, ".", index, ".")) {}

void PortMetadata::add(std::string_view name, std::span<const float> numbers) const {
  std::string list;
  for (const float number : numbers) {
    char digits[32];
    list.append(list.empty() ? "" : ",").append(digits, std::to_chars(digits, std::end(digits), number).ptr);
  }
  add(name, list);
}

}  // namespace weebill
