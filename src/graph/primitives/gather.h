// Gathers, and the scatters that undo them.
#pragma once

#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

struct GatherAttributes {
  int64_t axis;
  /// How many leading axes the tensor and the indices share.
  int64_t batch_axes;
};

void name_fields(auto& f, GatherAttributes& a) {
  f("axis", a.axis);
  f("batch_axes", a.batch_axes);
}

// Each takes a tensor and indices, which count from the end if they are negative. One out of range fails the run.

/// Whole slices along the axis.
extern const Primitive<"gather", GatherAttributes> kGather;
/// An element for each index, from the same place on the other axes.
extern const Primitive<"gather_elements", GatherAttributes> kGatherElements;
/// The innermost axis of the indices holds coordinates. It has no use for `axis`.
extern const Primitive<"gather_nd", GatherAttributes> kGatherNd;

enum class Update : uint8_t { kReplace, kAdd, kMultiply, kMaximum, kMinimum };

void name_fields(auto& f, Update& update) { f("update", update, Update::kReplace, Update::kMinimum); }

/// The reverse of kGatherNd: a copy of the tensor, into which a third input is put.
extern const Primitive<"scatter_nd", Update> kScatterNd;

struct ScatterAttributes {
  int64_t axis;
  /// An Update.
  uint64_t update;
};

void name_fields(auto& f, ScatterAttributes& a) {
  f("axis", a.axis);
  f("update", a.update, Update::kReplace, Update::kMinimum);
}

/// The same for kGatherElements.
extern const Primitive<"scatter_elements", ScatterAttributes> kScatterElements;

}  // namespace weebill::graph
