// Picks the loop for a transposition, and makes the table of move.h.
#pragma once

#include "microkernels/move/transpose_kernel.h"

namespace weebill {
namespace {

/// Interleaves `Streams` rows of the input into a dense output, or if not Merges, takes a dense input apart, `Width`
/// bytes of each stream at a time. Returns false, having done nothing, if the block is of another shape.
template <class T, size_t Width, size_t Streams, bool Merges>
bool transpose_streams(const MoveBlock& block, const void* input, void* output) {
  constexpr size_t kStep = Width / sizeof(T);
  const MoveAxis planes = block.planes;
  const MoveAxis across = Merges ? block.columns : block.rows;
  const MoveAxis along = Merges ? block.rows : block.columns;
  const size_t dense_stride = Merges ? along.output_stride : along.input_stride;
  const size_t stream_stride = Merges ? across.input_stride : across.output_stride;
  if (across.count != Streams || along.count < kStep || dense_stride != Streams * sizeof(T)) return false;

  for (size_t plane = 0; plane < planes.count; ++plane) {
    const std::byte* source = at(input, plane * planes.input_stride);
    std::byte* target = at(output, plane * planes.output_stride);
    for_each_overlapping<kStep>(along.count, [&](size_t first) WEEBILL_INLINE_LAMBDA {
      const auto offset = [&](bool dense, size_t i) WEEBILL_INLINE_LAMBDA {
        return dense ? first * Streams * sizeof(T) + i * Width : first * sizeof(T) + i * stream_stride;
      };
      Register<T, Width> tile[Streams];
      WEEBILL_UNROLL
      for (size_t i = 0; i < Streams; ++i) tile[i] = load_unaligned<Register<T, Width>>(source + offset(!Merges, i));
      transpose_registers<Merges ? Streams : kStep, Merges ? kStep : Streams>(tile);
      WEEBILL_UNROLL
      for (size_t i = 0; i < Streams; ++i) store_unaligned(target + offset(Merges, i), tile[i]);
    });
  }
  return true;
}

template <class T, size_t Width, size_t... Streams>
bool transpose_any_streams(const MoveBlock& block, const void* input, void* output) {
  return (transpose_streams<T, Width, Streams, true>(block, input, output) || ...) ||
         (transpose_streams<T, Width, Streams, false>(block, input, output) || ...);
}

/// `Streams` are the counts below a piece's lanes that are common enough, as channels or groups, to get a loop.
template <class T, size_t Width, size_t... Streams>
void transpose_elements(const MoveBlock& block, const void* input, void* output) {
  if (lesser(block.rows.count, block.columns.count) >= kPieceBytes / sizeof(T)) {
    return transpose_tiles<T, Width>(block, input, output);
  }
  if constexpr (sizeof...(Streams) != 0) {
    if (transpose_any_streams<T, kPieceBytes, Streams...>(block, input, output)) return;
  }
  if constexpr (sizeof(T) == 1) {
    if (transpose_any_streams<T, kPieceBytes / 2, Streams...>(block, input, output)) return;
  }
  copy_short_elements<sizeof(T)>(block, input, output);
}

template <size_t Width>
void transpose_block(const MoveBlock& block, const void* input, void* output) {
  switch (block.element_bytes) {
    case 1:
      return transpose_elements<uint8_t, Width, 2, 3, 4, 8>(block, input, output);
    case 2:
      return transpose_elements<uint16_t, Width, 2, 3, 4>(block, input, output);
    case 4:
      return transpose_elements<uint32_t, Width, 2, 3>(block, input, output);
    default:
      return transpose_elements<uint64_t, Width>(block, input, output);
  }
}

/// `Width` is the bytes in a register.
template <size_t Width>
constexpr MoveKernels move_kernels() {
  if constexpr (Width < kPieceBytes) {
    return {copy_block<Width>, copy_block<Width>, pad_rows<Width>};
  } else {
    return {copy_block<Width>, transpose_block<Width>, pad_rows<Width>};
  }
}

}  // namespace
}  // namespace weebill
