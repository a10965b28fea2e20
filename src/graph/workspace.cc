#include "graph/workspace.h"

#include <algorithm>

namespace weebill::graph {

Status Workspace::reserve_arena(size_t bytes) {
  if (arena() != nullptr && bytes <= arena_.capacity()) return kSuccess;
  ++generation_;
  return arena_.reserve(bytes, "the graph's tensors");
}

void Workspace::free_arena() {
  arena_ = {};
  ++generation_;
}

void Workspace::clear_state() {
  const os::NoForks no_forks;
  for (const Buffer& state : states_) std::fill_n(state.data(), state.capacity(), std::byte{0});
}

Status Workspace::copy_state(const Workspace& source) {
  if (&source == this) return kSuccess;
  for (size_t index = 0; index < source.states_.size(); ++index)
    WEEBILL_TRY(reserve_state(index, source.states_[index].capacity()));
  const os::NoForks no_forks;
  clear_state();
  for (size_t index = 0; index < source.states_.size(); ++index)
    std::copy_n(source.state(index), source.states_[index].capacity(), state(index));
  return kSuccess;
}

Status Workspace::reserve_state(size_t index, CheckedSize bytes) {
  const os::NoForks no_forks;
  WEEBILL_TRY(states_.resize(std::max(states_.size(), index + 1)));
  Buffer& kept = states_[index];
  if (kept.data() != nullptr && bytes.fits() && bytes.value() <= kept.capacity()) return kSuccess;
  Buffer grown;
  WEEBILL_TRY(grown.reserve(bytes, "the graph's state"));
  std::fill(std::copy_n(kept.data(), kept.capacity(), grown.data()), grown.data() + bytes.value(), std::byte{0});
  kept = std::move(grown);
  ++generation_;
  return kSuccess;
}

}  // namespace weebill::graph
