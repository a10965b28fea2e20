// The layout of a GEMM's weights.
//
// A panel holds `shape.columns` columns as [depth / group][column][group], padded with zeros to whole steps and to its
// full width. 4-bit weights put two consecutive groups in the low and the high nibbles of one. Blockwise weights follow
// each block with a BF16 or FP32 scale for each column.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "base/arithmetic.h"
#include "microkernels/gemm/gemm.h"
#include "microkernels/gemm/weight_matrix.h"

namespace weebill {

/// The bytes of a panel's weights that come before depth `k`, a multiple of the group.
inline size_t panel_bytes(const TileShape& shape, size_t weight_bits, size_t k) {
  return shape.columns * (k * weight_bits / 8);
}

/// Packs the whole groups of weights that need no conversion, if they lie in an order that has a fast way. Returns the
/// depth that it has done.
inline size_t move_whole_groups(const TileShape& shape, size_t weight_bits, const WeightMatrix& weights, size_t columns,
                                size_t depth, std::byte* panel) {
  constexpr size_t kFewestBytes = 16;
  if (bits_of(weights.element) != weight_bits || weight_bits == 4) return 0;
  const size_t bytes = weight_bits / 8;
  const size_t group_bytes = shape.group * bytes;
  const size_t groups = depth / shape.group;
  const size_t line_bytes = shape.columns * group_bytes;
  const std::byte* source = at(weights.data, weights.first * bytes);
  if (weights.column_stride == 1 && shape.group == 1) {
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
    for (size_t index = 0; index < groups * line_bytes; ++index) panel[index] ^= std::byte{0x80};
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
  const auto index = [=](size_t c, size_t k) { return (k & -group) * width + c * group + (k & (group - 1)); };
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
        const size_t pair = (k & -(2 * group)) / 2 + (k & (group - 1));
        at<uint8_t>(panel)[index(c, pair)] |= read(c, k) << ((k & group) != 0 ? 4 : 0);
      }
    });
  });
}

}  // namespace weebill
