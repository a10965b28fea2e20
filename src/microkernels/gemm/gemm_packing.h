// The layout of a GEMM's weights.
//
// A panel holds `shape.columns` columns as [depth / group][column][group], padded with zeros to whole steps and to its
// full width. 4-bit weights put two consecutive groups in the low and the high nibbles of one. Blockwise weights follow
// each block with a BF16 or FP32 scale for each column, and then perhaps with a byte for each one's zero point.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <tuple>

#include "base/arithmetic.h"
#include "base/compiler.h"
#include "microkernels/gemm/gemm.h"
#include "microkernels/gemm/weight_matrix.h"

namespace weebill {

/// The bytes of a panel's weights that come before depth `k`, a multiple of the group.
inline size_t panel_bytes(const TileShape& shape, size_t weight_bits, size_t k) {
  return shape.columns * (k * weight_bits / 8);
}

/// Where a weight lies in a panel, counting elements, or for nibbles bytes.
inline size_t place_in_panel(size_t width, size_t group, bool has_nibbles, size_t column, size_t k) {
  const size_t line = has_nibbles ? (k & -(2 * group)) / 2 : k & -group;
  return line * width + column * group + (k & (group - 1));
}
inline int nibble_shift(size_t group, size_t k) { return (k & group) != 0 ? 4 : 0; }

/// Packs nibbles that lie in order of depth, a Unit of two groups at a time.
template <class Unit>
void interleave_nibbles(const std::byte* source, size_t stride, size_t columns, size_t units, uint8_t flip,
                        size_t line_bytes, std::byte* panel) {
  const auto swap_middles = [](Unit bits, uint64_t mask, int shift) {
    const auto moved = static_cast<Unit>((bits ^ bits >> shift) & mask);
    return static_cast<Unit>(bits ^ moved ^ moved << shift);
  };
  const auto flips = static_cast<Unit>(flip * uint64_t{0x1111111111111111});
  for (size_t unit = 0; unit < units; ++unit, source += sizeof(Unit), panel += line_bytes) {
    for (size_t column = 0; column < columns; ++column) {
      auto bits = static_cast<Unit>(load_unaligned<Unit>(source + column * stride) ^ flips);
      if constexpr (sizeof(Unit) >= 8) bits = swap_middles(bits, 0x00000000FFFF0000, 16);
      if constexpr (sizeof(Unit) >= 4) bits = swap_middles(bits, 0x0000FF000000FF00, 8);
      if constexpr (sizeof(Unit) >= 2) bits = swap_middles(bits, 0x00F000F000F000F0, 4);
      store_unaligned(panel + column * sizeof(Unit), bits);
    }
  }
}

/// Packs `Group` rows of bytes, `stride` apart, into a line.
template <size_t Group>
void interleave_bytes(const std::byte* source, size_t stride, size_t columns, std::byte* line) {
  using Bytes = uint8_t __attribute__((vector_size(16)));
  size_t column = 0;
  for (; column + sizeof(Bytes) <= columns; column += sizeof(Bytes)) {
    Bytes rows[Group];
    WEEBILL_UNROLL
    for (size_t r = 0; r < Group; ++r) rows[r] = load_unaligned<Bytes>(source + r * stride + column);
    WEEBILL_UNROLL
    for (size_t span = 1; span < Group; span *= 2) {
      Bytes zipped[Group];
      WEEBILL_UNROLL
      for (size_t r = 0; r < Group / 2; ++r) {
        const Bytes a = rows[r];
        const Bytes b = rows[r + Group / 2];
        zipped[2 * r] = __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
        zipped[2 * r + 1] = __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
      }
      std::memcpy(rows, zipped, sizeof(rows));
    }
    std::memcpy(line + column * Group, rows, sizeof(rows));
  }
  for (size_t index = column * Group; index < columns * Group; ++index)
    line[index] = source[index % Group * stride + index / Group];
}

/// Calls visit(std::integral_constant), with a tile's group.
template <class Visit>
void with_group(size_t group, Visit visit) {
  if (group == 1) visit(std::integral_constant<size_t, 1>());
  if (group == 2) visit(std::integral_constant<size_t, 2>());
  if (group == 4) visit(std::integral_constant<size_t, 4>());
  if (group == 8) visit(std::integral_constant<size_t, 8>());
}

/// Packs the whole groups of weights that need no conversion, if they lie in an order that has a fast way. Returns the
/// depth that it has done.
inline size_t move_whole_groups(const TileShape& shape, size_t weight_bits, const WeightMatrix& weights, size_t columns,
                                size_t depth, std::byte* panel) {
  constexpr size_t kFewestBytes = 16;
  if (bits_of(weights.element) != weight_bits) return 0;
  if (weight_bits == 4) {
    if (weights.depth_stride != 1 || weights.first % 2 != 0 || weights.column_stride % 2 != 0) return 0;
    with_group(shape.group, [&](auto group) {
      using Unit = std::tuple_element_t<__builtin_ctzl(group), std::tuple<uint8_t, uint16_t, uint32_t, uint64_t>>;
      interleave_nibbles<Unit>(at(weights.data, weights.first / 2), weights.column_stride / 2, columns,
                               depth / 2 / group, weights.flip, shape.columns * group, panel);
    });
    return round_down(depth, 2 * size_t{shape.group});
  }
  const size_t bytes = weight_bits / 8;
  const size_t group_bytes = shape.group * bytes;
  const size_t groups = depth / shape.group;
  const size_t line_bytes = shape.columns * group_bytes;
  const std::byte* source = at(weights.data, weights.first * bytes);
  if (weights.column_stride == 1 && bytes == 1) {
    with_group(shape.group, [&](auto group) {
      for (size_t line = 0; line < groups; ++line)
        interleave_bytes<group>(source + line * group * weights.depth_stride, weights.depth_stride, columns,
                                panel + line * line_bytes);
    });
  } else if (weights.column_stride == 1 && shape.group == 1) {
    for (size_t k = 0; k < depth; ++k) {
      std::memcpy(panel + k * line_bytes, source + k * weights.depth_stride * bytes, columns * bytes);
    }
  } else if (weights.depth_stride == 1 && shape.transpose != nullptr &&
             std::min(columns, groups) * group_bytes >= kFewestBytes) {
    shape.transpose(matrix_transpose(columns, groups, weights.column_stride * bytes, line_bytes, group_bytes), source,
                    panel);
  } else {
    return 0;
  }
  if (weights.flip != 0) {
    size_t index = 0;
    for (; index + sizeof(uint64_t) <= groups * line_bytes; index += sizeof(uint64_t))
      store_unaligned(panel + index, load_unaligned<uint64_t>(panel + index) ^ 0x8080808080808080);
    for (; index < groups * line_bytes; ++index) panel[index] ^= std::byte{0x80};
  }
  return groups * shape.group;
}

/// Calls put(column, k) for each weight, in an order that is kind to the caches.
template <class Put>
void for_each_weight(size_t columns, Range depth, Put put) {
  constexpr size_t kBand = 64;
  for (size_t band = depth.begin; band < depth.end; band += kBand) {
    for (size_t column = 0; column < columns; ++column) {
      for (size_t k = band, end = std::min(band + kBand, depth.end); k < end; ++k) put(column, k);
    }
  }
}

/// Packs `columns` × `depth` of the weights, as `packed`, into one panel or one block of a panel.
inline void pack_panel(const TileShape& shape, Element packed, const WeightMatrix& weights, size_t columns,
                       size_t depth, std::byte* panel) {
  const size_t weight_bits = bits_of(packed);
  if (columns < shape.columns || depth % shape.step != 0 || weight_bits == 4) {
    std::memset(panel, 0, panel_bytes(shape, weight_bits, round_up(depth, shape.step)));
  }
  const Range rest{move_whole_groups(shape, weight_bits, weights, columns, depth, panel), depth};
  const size_t width = shape.columns;
  const size_t group = shape.group;
  const auto index = [=](size_t c, size_t k) { return place_in_panel(width, group, false, c, k); };
  if (weight_bits > 8) {
    weights.read_floats([&](auto read) {
      for_each_weight(columns, rest, [=](size_t c, size_t k) {
        if (weight_bits == 32) {
          at<float>(panel)[index(c, k)] = read(c, k);
        } else if (packed == Element::kBFloat16) {
          at<BFloat16>(panel)[index(c, k)] = to_bfloat16(read(c, k));
        } else {
          at<Half>(panel)[index(c, k)] = to_half(read(c, k));
        }
      });
    });
    return;
  }
  weights.read_integers([&](auto read) {
    for_each_weight(columns, rest, [=](size_t c, size_t k) {
      if (weight_bits == 8) {
        at<uint8_t>(panel)[index(c, k)] = read(c, k);
      } else {
        at<uint8_t>(panel)[place_in_panel(width, group, true, c, k)] |= read(c, k) << nibble_shift(group, k);
      }
    });
  });
}

/// Gives the numbers that pack_panel() was given for one column, if it converted none.
inline void unpack_column(const TileShape& shape, Element packed, uint8_t flip, const std::byte* panel, size_t column,
                          size_t depth, float* numbers) {
  const auto place = [&](size_t k) {
    return place_in_panel(shape.columns, shape.group, packed == Element::kInt4, column, k);
  };
  if (packed == Element::kInt4) {
    for (size_t k = 0; k < depth; ++k)
      numbers[k] = static_cast<float>((at<uint8_t>(panel)[place(k)] >> nibble_shift(shape.group, k) & 15) ^ flip);
    return;
  }
  with_stored_type(packed, [&]<class T>(T stored) {
    for (size_t k = 0; k < depth; ++k) {
      stored = at<T>(panel)[place(k)];
      if constexpr (std::is_same_v<T, uint8_t>) stored ^= flip;
      numbers[k] = convert_number<float>(stored);
    }
  });
}

}  // namespace weebill
