// Transposition in registers, and the table of move.h.
//
// Every set shuffles fastest within 16 bytes, so a wider register is treated as several 16-byte pieces side by side,
// and loads put each piece where it belongs.
#pragma once

#include <utility>

#include "microkernels/copy_kernel.h"

namespace weebill {
namespace {

constexpr size_t kPieceBytes = 16;

template <class T>
constexpr size_t kPieceLanes = kPieceBytes / sizeof(T);

template <class T, size_t Width>
using Register = Vector<T, Width / sizeof(T)>;

/// Within each piece, alternates the lanes of a's and b's first (Part 0) or second (Part 1) halves.
template <class T, size_t Part, class V, size_t... Lane>
WEEBILL_INLINE V zip(V a, V b, std::index_sequence<Lane...>) {
  constexpr size_t kPiece = kPieceLanes<T>;
  return __builtin_shufflevector(
      a, b, (Lane / kPiece * kPiece + Part * kPiece / 2 + Lane % kPiece / 2 + Lane % 2 * sizeof...(Lane))...);
}

/// The even (Part 0) or odd (Part 1) lanes of a, then of b. Each is one piece.
template <size_t Part, class V, size_t... Lane>
WEEBILL_INLINE V unzip(V a, V b, std::index_sequence<Lane...>) {
  return __builtin_shufflevector(a, b, (2 * Lane + Part)...);
}

/// Transposes the Height × Width matrix that lies row after row in an even number of registers, once in each piece.
///
/// Of n elements, a perfect shuffle sends position p to 2p mod (n − 1), and transposition sends it to Height × p. So
/// log2(Height) shuffles transpose, as do log2(Width) inverse shuffles: only one side need be a power of two.
template <class T, size_t Height, size_t Width, class V, size_t Count>
WEEBILL_INLINE void transpose_registers(V (&matrix)[Count]) {
  constexpr bool kZips = (Height & (Height - 1)) == 0;
  constexpr size_t kRounds = __builtin_ctzl(kZips ? Height : Width);
  constexpr size_t kHalf = Count / 2;
  constexpr std::make_index_sequence<sizeof(V) / sizeof(T)> kLanes;
  WEEBILL_UNROLL
  for (size_t round = 0; round < kRounds; ++round) {
    V next[Count];
    WEEBILL_UNROLL
    for (size_t i = 0; i < kHalf; ++i) {
      if constexpr (kZips) {
        next[2 * i] = zip<T, 0>(matrix[i], matrix[kHalf + i], kLanes);
        next[2 * i + 1] = zip<T, 1>(matrix[i], matrix[kHalf + i], kLanes);
      } else {
        next[i] = unzip<0>(matrix[2 * i], matrix[2 * i + 1], kLanes);
        next[kHalf + i] = unzip<1>(matrix[2 * i], matrix[2 * i + 1], kLanes);
      }
    }
    WEEBILL_UNROLL
    for (size_t i = 0; i < Count; ++i) matrix[i] = next[i];
  }
}

/// A register whose pieces lie `stride` bytes apart.
template <size_t Width>
WEEBILL_INLINE Register<uint64_t, Width> load_pieces(const std::byte* source, size_t stride) {
  if constexpr (Width == kPieceBytes) {
    return load_unaligned<Register<uint64_t, Width>>(source);
  } else {
    const auto low = load_pieces<Width / 2>(source, stride);
    const auto high = load_pieces<Width / 2>(source + Width / 2 / kPieceBytes * stride, stride);
    if constexpr (Width == 2 * kPieceBytes) {
      return __builtin_shufflevector(low, high, 0, 1, 2, 3);
    } else {
      return __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
    }
  }
}

/// For blocks whose rows and columns each fill a piece. A tile writes one register to each of a piece's worth of rows.
template <class T, size_t Width>
void transpose_tiles(const MoveBlock& block, const void* input, void* output) {
  constexpr size_t kRows = kPieceLanes<T>;
  constexpr size_t kColumns = Width / sizeof(T);
  // The rows that are written side by side. They use whole cache lines of the input.
  constexpr size_t kBandRows = greater<size_t>(32, kCacheLineBytes / sizeof(T));
  if constexpr (Width > kPieceBytes) {
    if (block.columns.count < kColumns) return transpose_tiles<T, Width / 2>(block, input, output);
  }
  const MoveAxis planes = block.planes;
  const size_t rows = block.rows.count;
  const size_t columns = block.columns.count;
  const size_t input_stride = block.columns.input_stride;
  const size_t output_stride = block.rows.output_stride;

  for (size_t plane = 0; plane < planes.count; ++plane) {
    for (size_t band = 0; band < rows; band += kBandRows) {
      const size_t band_end = lesser(band + kBandRows, rows);
      for_each_overlapping<kColumns>(columns, [&](size_t column) WEEBILL_INLINE_LAMBDA {
        const std::byte* source = at(input, plane * planes.input_stride + column * input_stride);
        std::byte* target = at(output, plane * planes.output_stride + column * sizeof(T));
        for (size_t next_row = band; next_row < band_end; next_row += kRows) {
          const size_t row = lesser(next_row, rows - kRows);
          Register<T, Width> tile[kRows];
          WEEBILL_UNROLL
          for (size_t i = 0; i < kRows; ++i) {
            tile[i] = bits_as<Register<T, Width>>(
                load_pieces<Width>(source + row * sizeof(T) + i * input_stride, kRows * input_stride));
          }
          transpose_registers<T, kRows, kRows>(tile);
          WEEBILL_UNROLL
          for (size_t i = 0; i < kRows; ++i) store_unaligned(target + (row + i) * output_stride, tile[i]);
        }
      });
    }
  }
}

/// Interleaves `Streams` rows of the input into a dense output, or if not Merges, takes a dense input apart. Returns
/// false, having done nothing, if the block is of another shape.
template <class T, size_t Streams, bool Merges>
bool transpose_streams(const MoveBlock& block, const void* input, void* output) {
  constexpr size_t kPiecesPerStream = Streams % 2 + 1;
  constexpr size_t kPieces = Streams * kPiecesPerStream;
  constexpr size_t kStep = kPiecesPerStream * kPieceLanes<T>;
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
      const auto offset = [&](bool dense, size_t piece) WEEBILL_INLINE_LAMBDA {
        if (dense) return first * Streams * sizeof(T) + piece * kPieceBytes;
        return first * sizeof(T) + piece / kPiecesPerStream * stream_stride + piece % kPiecesPerStream * kPieceBytes;
      };
      Register<T, kPieceBytes> tile[kPieces];
      WEEBILL_UNROLL
      for (size_t i = 0; i < kPieces; ++i) {
        tile[i] = load_unaligned<Register<T, kPieceBytes>>(source + offset(!Merges, i));
      }
      transpose_registers<T, Merges ? Streams : kStep, Merges ? kStep : Streams>(tile);
      WEEBILL_UNROLL
      for (size_t i = 0; i < kPieces; ++i) store_unaligned(target + offset(Merges, i), tile[i]);
    });
  }
  return true;
}

/// `Streams` are the counts below a piece's lanes that are common enough, as channels or groups, to get a loop.
template <class T, size_t Width, size_t... Streams>
void transpose_elements(const MoveBlock& block, const void* input, void* output) {
  if (lesser(block.rows.count, block.columns.count) >= kPieceLanes<T>) {
    transpose_tiles<T, Width>(block, input, output);
  } else if (!(... || (transpose_streams<T, Streams, true>(block, input, output) ||
                       transpose_streams<T, Streams, false>(block, input, output)))) {
    copy_short_elements<sizeof(T)>(block, input, output);
  }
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
