#pragma once

#include <functional>
#include <string_view>
#include <unordered_map>

#include "builder/builder.h"

namespace weebill::formats {

/// The names of one graph's values, which hide those of the graphs around it. The names outlive it.
class NameScope {
 public:
  /// `outer` is NULL for a main graph, and for a function's body.
  explicit NameScope(const NameScope* outer = nullptr) : outer_(outer) {}

  /// It takes the place of what had the name before. None stands for an operand that was left out.
  void bind(std::string_view name, builder::Tensor tensor) { bindings_[name] = {tensor, {}}; }
  /// For a constant, which is made only if it is read. Each reader calls `make`.
  void bind_lazily(std::string_view name, std::function<builder::Tensor()> make) {
    bindings_[name] = {{}, std::move(make)};
  }

  bool contains(std::string_view name) const { return binding_of(name) != nullptr; }
  /// These two refuse a name that it doesn't contain.
  void require(std::string_view name) const;
  builder::Tensor find(std::string_view name) const;
  /// None for a name that it doesn't contain, or that is bound lazily.
  builder::Tensor peek(std::string_view name) const {
    return contains(name) ? binding_of(name)->tensor : builder::Tensor();
  }

 private:
  struct Binding {
    builder::Tensor tensor;
    std::function<builder::Tensor()> make;
  };

  const Binding* binding_of(std::string_view name) const;

  const NameScope* outer_;
  std::unordered_map<std::string_view, Binding> bindings_;
};

}  // namespace weebill::formats
