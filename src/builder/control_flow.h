// Branches and loops. Their callbacks write a nested graph, and may be called several times, until what is known of
// their inputs holds for every run.
#pragma once

#include <functional>

#include "builder/expressions.h"

namespace weebill::builder {

/// The results of one branch or the other. One that can only fail does so when it is taken.
Tensors choose(Tensor condition, const std::function<Tensors()>& then, const std::function<Tensors()>& otherwise);

struct Iteration {
  /// The next values.
  Tensors carried;
  /// Whether another may follow. None is true.
  Tensor goes_on = {};
  /// What is kept of each iteration.
  Tensors records = {};
  /// Whether the callback assumed something that it has found to be false, and must be called again.
  bool is_void = false;
  /// What a file declares of some records. It counts only where there are no iterations to tell.
  std::vector<PartialShape> record_shapes = {};
};

/// `number` is an INT64 scalar, which counts from 0.
using LoopBody = std::function<Iteration(Tensor number, const Tensors& carried)>;

/// Runs `body` up to `count` times, if the `condition` holds at first. One may be none. It gives the last carried
/// values, whose shapes may change on the way, and then each record with a first axis for the iterations.
///
/// A value that the body only lengthens on its first axis takes linear time.
Tensors repeat(Tensor count, Tensor condition, const Tensors& first, const LoopBody& body);

}  // namespace weebill::builder
