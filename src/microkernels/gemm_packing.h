// The layout of a matrix product's weights.
//
// A panel holds `shape.columns` columns as [depth / group][column][group], padded with zeros to whole steps and to its
// full width. 4-bit weights put two consecutive groups in the low and the high nibbles of one. Blockwise weights follow
// each block with a BF16 scale for each column.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "base/arithmetic.h"
#include "microkernels/gemm.h"
#include "microkernels/weight_matrix.h"

namespace weebill {

/// The bytes of a panel that come before depth `k`, which is the whole depth or a multiple of the step and the block.
/// `block_depth` is 0 unless the weights are blockwise.
inline size_t panel_bytes(const TileShape& shape, size_t weight_bits, size_t block_depth, size_t k) {
  const size_t weights = round_up(k, shape.step) * weight_bits / 8;
  return shape.columns * (block_depth == 0 ? weights : weights + k / block_depth * sizeof(BFloat16));
}

/// Calls put(index, column, k) with each weight's index in the panel, in an order that is kind to the caches.
template <class Put>
void for_each_packed_weight(size_t width, size_t group, size_t columns, size_t depth, Put put) {
  constexpr size_t kBand = 64;
  for (size_t band = 0; band < depth; band += kBand) {
    for (size_t column = 0; column < columns; ++column) {
      for (size_t k = band, end = std::min(band + kBand, depth); k < end; ++k) {
        const size_t in_group = k & (group - 1);
        put((k - in_group) * width + column * group + in_group, column, k);
      }
    }
  }
}

template <class T>
void pack_floats(const TileShape& shape, const WeightMatrix& weights, size_t columns, size_t depth, T* panel) {
  if (bits_of(weights.encoding) != 8 * sizeof(T)) {
    weights.read_floats([&](auto read) {
      for_each_packed_weight(shape.columns, shape.group, columns, depth,
                             [=](size_t index, size_t c, size_t k) { panel[index] = from_float<T>(read(c, k)); });
    });
    return;
  }
  const T* source = static_cast<const T*>(weights.data);
  if (weights.column_stride == 1 && shape.group == 1) {
    for (size_t k = 0; k < depth; ++k)
      std::copy_n(source + weights.from(0, k).first, columns, panel + k * shape.columns);
    return;
  }
  for_each_packed_weight(shape.columns, shape.group, columns, depth,
                         [=](size_t index, size_t c, size_t k) { panel[index] = source[weights.from(c, k).first]; });
}

inline void pack_integers(const TileShape& shape, const WeightMatrix& weights, size_t columns, size_t depth,
                          uint8_t* panel) {
  const size_t width = shape.columns;
  const size_t group = shape.group;
  weights.read_integers([&](auto read) {
    if (bits_of(weights.encoding) == 8) {
      for_each_packed_weight(width, group, columns, depth,
                             [=](size_t index, size_t c, size_t k) { panel[index] = read(c, k); });
    } else {
      for_each_packed_weight(width, group, columns, depth, [=](size_t, size_t c, size_t k) {
        const size_t index = (k & -(2 * group)) / 2 * width + c * group + (k & (group - 1));
        panel[index] |= read(c, k) << ((k & group) != 0 ? 4 : 0);
      });
    }
  });
}

/// Packs `columns` × `depth` of the weights, in `weight_bits` each, as one panel or as one block of a panel.
inline void pack_panel(const TileShape& shape, size_t weight_bits, const WeightMatrix& weights, size_t columns,
                       size_t depth, std::byte* panel) {
  if (columns < shape.columns || depth % shape.step != 0 || weight_bits == 4) {
    std::memset(panel, 0, panel_bytes(shape, weight_bits, 0, depth));
  }
  if (weight_bits == 32) {
    pack_floats(shape, weights, columns, depth, at<float>(panel));
  } else if (weight_bits == 16) {
    pack_floats(shape, weights, columns, depth, at<Half>(panel));
  } else {
    pack_integers(shape, weights, columns, depth, at<uint8_t>(panel));
  }
}

}  // namespace weebill
