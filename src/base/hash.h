#pragma once

#include <cstdint>
#include <initializer_list>

namespace weebill {

/// Mixes `values` into `hash`. It tells configurations apart, and is no defence against chosen collisions.
constexpr uint32_t hash_values(uint32_t hash, std::initializer_list<uint64_t> values) {
  uint64_t state = hash;
  for (const uint64_t value : values) {
    state = (state ^ value) * 0x9E3779B97F4A7C15 + 1;
    state ^= state >> 32;
  }
  return static_cast<uint32_t>(state);
}

}  // namespace weebill
