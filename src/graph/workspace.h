#pragma once

#include <cstddef>

#include "base/array.h"

namespace weebill::graph {

/// The memory of runtimes that never run at the same time. They take turns in one arena, and share their state: each
/// runtime's first state value is the same one, and so on. A fork waits while the state changes.
class Workspace {
 public:
  [[nodiscard]] Status reserve_arena(size_t bytes);
  void free_arena();
  /// Growth keeps the contents, and adds zeros.
  [[nodiscard]] Status reserve_state(size_t index, CheckedSize bytes);
  void clear_state();
  /// It works on a `source` that a fork has caught in the middle of any call.
  [[nodiscard]] Status copy_state(const Workspace& source);

  std::byte* arena() const { return arena_.data(); }
  std::byte* state(size_t index) const { return states_[index].data(); }
  /// Changes whenever an address does.
  size_t generation() const { return generation_; }

 private:
  Buffer arena_;
  Array<Buffer> states_;
  size_t generation_ = 0;
};

}  // namespace weebill::graph
