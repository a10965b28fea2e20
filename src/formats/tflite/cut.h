#pragma once

#include <functional>

#include "formats/tflite/vectors.h"

namespace weebill::formats::tflite {

/// The part of the main subgraph that runs.
struct Part {
  /// The `signature`, whose keys name tensors too, may be NULL.
  Part(const schema::Subgraph& subgraph, const schema::Signature* signature, const Cut& cut,
       const std::function<bool(const schema::Operator&)>& may_read_variables);

  Integers inputs;
  Integers outputs;
  /// For each operator, or empty for all.
  std::vector<bool> is_needed;
};

}  // namespace weebill::formats::tflite
