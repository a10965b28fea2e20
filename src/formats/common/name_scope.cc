#include "formats/common/name_scope.h"

namespace weebill::formats {

const NameScope::Binding* NameScope::binding_of(std::string_view name) const {
  for (const NameScope* scope = this; scope != nullptr; scope = scope->outer_) {
    if (const auto found = scope->bindings_.find(name); found != scope->bindings_.end()) return &found->second;
  }
  return nullptr;
}

void NameScope::require(std::string_view name) const {
  if (!contains(name)) refuse("nothing gives the value \"", name, "\"");
}

builder::Tensor NameScope::find(std::string_view name) const {
  require(name);
  const Binding& binding = *binding_of(name);
  return binding.make ? binding.make() : binding.tensor;
}

}  // namespace weebill::formats
