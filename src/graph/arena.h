#pragma once

#include <cstddef>
#include <cstdint>

#include "base/array.h"

namespace weebill::graph {

/// Hands out offsets in a block that grows as it must, in constant time. Freed neighbours merge, and the place that
/// was freed last, which is the likeliest to be in a cache, is taken first.
class Arena {
 public:
  using Piece = uint32_t;

  [[nodiscard]] Status take(CheckedSize bytes, Piece& piece);
  void release(Piece piece);

  /// A multiple of a cache line.
  size_t offset(Piece piece) const { return spans_[piece].offset; }
  size_t bytes() const { return bytes_; }

 private:
  static constexpr Piece kNone = UINT32_MAX;

  struct Span {
    size_t offset;
    size_t bytes;
    /// Its neighbours in memory, and while it is free, in the list of its size class.
    Piece below = kNone;
    Piece above = kNone;
    Piece previous = kNone;
    Piece next = kNone;
    bool is_free = false;
  };

  Piece find_free(size_t bytes) const;
  void list(Piece piece);
  void unlist(Piece piece);
  void swallow_above(Piece piece);
  Status add_above(Piece below, size_t offset, size_t bytes);

  Array<Span> spans_;
  /// The first free span whose size has each bit width.
  Array<Piece> free_lists_;
  Piece top_ = kNone;
  size_t bytes_ = 0;
};

}  // namespace weebill::graph
