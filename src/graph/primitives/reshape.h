// Views: the ops that give the same bytes another shape or type.
#pragma once

#include <cstddef>
#include <cstdint>

#include "graph/primitives/support/axes.h"

namespace weebill::graph {

struct ReshapeAttributes {
  /// The size that makes the count of elements come out right. One axis at most has it.
  static constexpr int64_t kRest = -1;
  /// The size of one of the input's axes.
  static constexpr int64_t size_of_axis(size_t axis) { return -2 - static_cast<int64_t>(axis); }
  static constexpr size_t axis_of(int64_t size) { return static_cast<size_t>(std::min<int64_t>(-2 - size, kMaxRank)); }

  size_t rank;
  int64_t sizes[kMaxRank];
};

void name_fields(auto& f, ReshapeAttributes& a) { f.list("sizes", a.rank, a.sizes); }

struct ReshapeToAttributes {
  /// Otherwise 0 is the input's size on that axis.
  bool allows_zero;
};

void name_fields(auto& f, ReshapeToAttributes& a) { f("allows_zero", a.allows_zero); }

extern const Primitive<"copy"> kCopy;
extern const Primitive<"reshape", ReshapeAttributes> kReshape;
/// Takes its sizes from a second input, where −1 is the rest.
extern const Primitive<"reshape_to", ReshapeToAttributes> kReshapeTo;
/// These add axes of size 1 and remove them. An optional second input may list the axes. With none, a squeeze takes
/// all.
extern const Primitive<"expand_dims", AxisList> kExpandDims;
extern const Primitive<"squeeze", AxisList> kSqueeze;
/// Merges the axes between cuts, each of which lies before the axis listed. One cut makes a matrix.
extern const Primitive<"flatten", AxisList> kFlatten;
/// To another type of the same size.
extern const Primitive<"reinterpret"> kReinterpret;

}  // namespace weebill::graph
