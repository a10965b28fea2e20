#pragma once

#include <cstddef>
#include <string>

#include "bench/models/network.h"
#include "bench/support/tensor.h"

namespace weebill::bench {

/// A model as its name describes it: NETWORK/TYPE[/RESOLUTION][/wWIDTH][/bBATCH][/reuse|/graph], as in
/// "v2/qc8/160/w0.75".
struct ModelSpec {
  /// Throws if the name is malformed.
  explicit ModelSpec(const std::string& name);

  /// Of one run.
  double flops() const;

  Network network;
  /// kInt8 has a scale for each channel of the weights, and kUint8 one for them all.
  Element element;
  size_t batch = 1;
  /// Whether a tensor takes over the buffer of one that is no longer needed. If not, each has its own.
  bool reuses_buffers = false;
  /// Whether it is a subgraph, not raw operators.
  bool is_graph = false;
};

}  // namespace weebill::bench
