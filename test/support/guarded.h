// Exact-size buffers that touch an unreadable page, so that a stray access faults.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace weebill::test {

/// The side of a buffer that touches the page.
enum class Edge : uint8_t { kEnd, kBegin };

/// Zeroed, and backed by memory only where it is touched.
std::shared_ptr<void> map_guarded(size_t bytes, Edge edge);

template <class T>
class Guarded : public std::span<T> {
 public:
  explicit Guarded(size_t count, Edge edge = Edge::kEnd) : Guarded(map_guarded(count * sizeof(T), edge), count) {}
  explicit Guarded(const std::vector<T>& values, Edge edge = Edge::kEnd) : Guarded(values.size(), edge) {
    std::copy(values.begin(), values.end(), this->begin());
  }

  std::span<std::byte> bytes() const { return std::as_writable_bytes(std::span<T>(*this)); }
  std::vector<T> to_vector() const { return {this->begin(), this->end()}; }

 private:
  Guarded(std::shared_ptr<void> block, size_t count)
      : std::span<T>(static_cast<T*>(block.get()), count), block_(std::move(block)) {}

  std::shared_ptr<void> block_;
};

}  // namespace weebill::test
