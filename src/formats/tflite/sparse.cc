// A sparse tensor is a tree, with a level for each axis and then for each axis of a block, in an order that the file
// gives. A node has all the indices of its level as children, or those that a segment of a list names.
#include "formats/tflite/sparse.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace weebill::formats::tflite {
namespace {

void verify(bool holds, const char* part) {
  if (!holds) refuse("a sparse tensor's ", part, " don't suit its shape");
}

Integers indices_in(schema::Indices type, const void* table) {
  if (table == nullptr) return {};
  if (type == schema::Indices::Int32Indices) return integers_in(at<schema::Int32Indices>(table)->values());
  if (type == schema::Indices::Uint16Indices) return integers_in(at<schema::Uint16Indices>(table)->values());
  return type == schema::Indices::Uint8Indices ? integers_in(at<schema::Uint8Indices>(table)->values()) : Integers();
}

struct Level {
  size_t size = 0;
  /// In the dense tensor.
  size_t stride = 0;
  /// Both are empty for a dense level.
  Integers segments = {};
  Integers indices = {};
};

std::vector<Level> levels_of(const schema::Sparsity& sparsity, const Shape& shape) {
  const size_t count = shape.rank + count_of(sparsity.blocked_axes());
  verify(count <= 2 * shape.rank && count_of(sparsity.order()) == count && count_of(sparsity.levels()) == count,
         "levels");
  const Integers order = integers_in(sparsity.order());
  Integers all(count);
  std::iota(all.begin(), all.end(), 0);
  verify(std::ranges::is_permutation(order, all), "levels");

  std::vector<Level> by_axis;
  by_axis.reserve(order.size());
  for (size_t axis = 0; axis < shape.rank; ++axis)
    by_axis.push_back({shape[axis], shape.product(axis + 1, shape.rank)});
  for (const int64_t axis : integers_in(sparsity.blocked_axes())) {
    const auto place = std::ranges::find(order, std::ssize(by_axis)) - order.begin();
    const int32_t size = sparsity.levels()->Get(place)->dense_size();
    verify(static_cast<size_t>(axis) < shape.rank && size > 0 && by_axis[axis].size % size == 0, "blocks");
    by_axis.push_back({static_cast<size_t>(size), by_axis[axis].stride});
    by_axis[axis] = {by_axis[axis].size / size, by_axis[axis].stride * size};
  }

  std::vector<Level> levels;
  for (const int64_t axis : order) {
    const schema::SparseLevel& given = *sparsity.levels()->Get(levels.size());
    Level& level = levels.emplace_back(by_axis[axis]);
    if (given.format() == schema::LevelFormat::DENSE) {
      verify(std::cmp_equal(given.dense_size(), level.size), "levels");
      continue;
    }
    if (given.format() != schema::LevelFormat::SPARSE_CSR)
      unsupported("a sparse tensor has a format that is not known");
    level.segments = indices_in(given.segments_type(), given.segments());
    level.indices = indices_in(given.indices_type(), given.indices());
    verify(!level.segments.empty() && level.segments[0] == 0 && std::ranges::is_sorted(level.segments) &&
               level.segments.back() <= std::ssize(level.indices),
           "segments");
    verify(std::ranges::all_of(level.indices, [&](uint64_t index) { return index < level.size; }), "indices");
  }
  return levels;
}

/// Copies the leaves below a `node`, which counts those of its level, to `offset` and beyond.
void copy_leaves(std::span<const Level> levels, size_t node, size_t offset, std::string_view stored,
                 const graph::Value& dense, size_t bytes) {
  if (levels.empty()) {
    verify(node < stored.size() / bytes, "elements");
    std::memcpy(at(dense.data, offset * bytes), &stored[node * bytes], bytes);
    return;
  }
  const Level& level = levels[0];
  const bool is_dense = level.segments.empty();
  verify(is_dense || node + 1 < level.segments.size(), "segments");
  const size_t first = is_dense ? node * level.size : level.segments[node];
  const size_t end = is_dense ? first + level.size : level.segments[node + 1];
  for (size_t child = first; child < end; ++child)
    copy_leaves(levels.subspan(1), child, offset + level.stride * (is_dense ? child - first : level.indices[child]),
                stored, dense, bytes);
}

}  // namespace

size_t densify(const schema::Sparsity& sparsity, std::string_view stored, const graph::Value& dense) {
  if (dense.shape.elements() == 0) return 0;
  const std::vector<Level> levels = levels_of(sparsity, dense.shape.settled());
  std::memset(dense.data, 0, dense.bytes().value());
  copy_leaves(levels, 0, 0, stored, dense, dense.type.bytes());
  size_t indices = 0;
  for (const Level& level : levels) indices += level.segments.size() + level.indices.size();
  return indices;
}

}  // namespace weebill::formats::tflite
