// Copying and padding with registers of `Width` bytes. See move.h for the contracts.
#pragma once

#include "microkernels/move/move.h"
#include "microkernels/simd/defaults.h"

namespace weebill {
namespace {

/// From this length on, the C library's copy repays its call.
constexpr size_t kLibraryCopyBytes = 4096;

template <size_t Bytes>
WEEBILL_INLINE void move_exactly(void* target, const void* source) {
  if constexpr (Bytes <= sizeof(uint64_t)) {
    __builtin_memcpy(target, source, Bytes);
  } else {
    store_unaligned(target, load_unaligned<Vector<uint64_t, Bytes / sizeof(uint64_t)>>(source));
  }
}

/// Calls body(offset) at every `Step` of `count`, which is at least Step. The last step overlaps the one before it, so
/// that none is partial.
template <size_t Step, class Body>
WEEBILL_INLINE void for_each_overlapping(size_t count, Body body) {
  for (size_t offset = 0; offset < count; offset += Step) body(lesser(offset, count - Step));
}

/// `bytes` is more than Width.
template <size_t Width>
WEEBILL_INLINE void move_long(void* target, const void* source, size_t bytes) {
  if (bytes >= kLibraryCopyBytes) {
    __builtin_memmove(target, source, bytes);
    return;
  }
  for (size_t offset = 0; offset < bytes - Width; offset += Width) {
    move_exactly<Width>(at(target, offset), at(source, offset));
  }
  move_exactly<Width>(at(target, bytes - Width), at(source, bytes - Width));
}

template <class Move>
WEEBILL_INLINE void for_each_element(const MoveBlock& block, const void* input, void* output, Move move) {
  constexpr size_t kShortLoop = 8;
  constexpr size_t kStripElements = 64;
  const bool shares_lines = block.element_bytes < kCacheLineBytes;
  const bool swapped = shares_lines && block.columns.count < lesser(kShortLoop, block.rows.count);
  const MoveAxis planes = block.planes;
  const MoveAxis outer = swapped ? block.columns : block.rows;
  const MoveAxis inner = swapped ? block.rows : block.columns;
  // Where the next iteration of the outer loop comes back to the same cache lines, it must do so while they are cached.
  const bool revisits = outer.input_stride < inner.input_stride || outer.output_stride < inner.output_stride;
  const size_t strip = shares_lines && revisits && outer.count > 1 ? kStripElements : inner.count;

  for (size_t plane = 0; plane < planes.count; ++plane) {
    for (size_t first = 0; first < inner.count; first += strip) {
      const size_t count = lesser(strip, inner.count - first);
      const std::byte* source = at(input, plane * planes.input_stride + first * inner.input_stride);
      std::byte* target = at(output, plane * planes.output_stride + first * inner.output_stride);
      for (size_t i = 0; i < outer.count; ++i) {
        for (size_t j = 0; j < count; ++j) {
          move(target + i * outer.output_stride + j * inner.output_stride,
               source + i * outer.input_stride + j * inner.input_stride);
        }
      }
    }
  }
}

/// Elements of at most 2 × Piece bytes, each as one move or as two that overlap.
template <size_t Piece>
void copy_short_elements(const MoveBlock& block, const void* input, void* output) {
  if (block.element_bytes == Piece) {
    for_each_element(block, input, output, [](void* target, const void* source) WEEBILL_INLINE_LAMBDA {
      move_exactly<Piece>(target, source);
    });
  } else if constexpr (Piece > 1) {
    if (block.element_bytes < Piece) return copy_short_elements<Piece / 2>(block, input, output);
    const size_t tail = block.element_bytes - Piece;
    for_each_element(block, input, output, [tail](void* target, const void* source) WEEBILL_INLINE_LAMBDA {
      move_exactly<Piece>(target, source);
      move_exactly<Piece>(at(target, tail), at(source, tail));
    });
  }
}

template <size_t Width>
void copy_block(const MoveBlock& block, const void* input, void* output) {
  const size_t bytes = block.element_bytes;
  if (bytes <= 2 * Width) return copy_short_elements<Width>(block, input, output);
  for_each_element(block, input, output, [bytes](void* target, const void* source) WEEBILL_INLINE_LAMBDA {
    move_long<Width>(target, source, bytes);
  });
}

/// `pattern` is a register's worth of fill.
template <size_t Width>
WEEBILL_INLINE void fill_bytes(void* target, const uint32_t* pattern, size_t bytes) {
  if (bytes > Width) {
    for (size_t offset = 0; offset < bytes - Width; offset += Width) move_exactly<Width>(at(target, offset), pattern);
    move_exactly<Width>(at(target, bytes - Width), pattern);
  } else if (bytes != 0) {
    copy_short<Width, 1>(target, pattern, bytes);
  }
}

template <size_t Width>
void pad_rows(const PaddedRow& row, size_t rows, const void* input, void* output) {
  const auto [before, copied, after, fill] = row;
  alignas(Width) uint32_t pattern[Width / sizeof(uint32_t)];
  store_unaligned(pattern, fill + Vector<uint32_t, Width / sizeof(uint32_t)>{});
  for (size_t index = 0; index < rows; ++index) {
    std::byte* target = at(output, index * (before + copied + after));
    fill_bytes<Width>(target, pattern, before);
    if (copied > Width) {
      move_long<Width>(target + before, at(input, index * copied), copied);
    } else if (copied != 0) {
      copy_short<Width, 1>(target + before, at(input, index * copied), copied);
    }
    fill_bytes<Width>(target + before + copied, pattern, after);
  }
}

}  // namespace
}  // namespace weebill
