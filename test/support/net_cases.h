#pragma once

#include <vector>

#include "test/support/net.h"

namespace weebill::test {

/// A small net whose outputs were worked out from the definition of its nodes.
struct NodeCase {
  const char* name;
  /// Adds the nodes, and returns the outputs that are expected.
  std::vector<Result> (*build)(Net& net);
  double tolerance = 1e-6;
  /// Debian 13's XNNPACK lacks it or gets it wrong.
  bool is_ours_alone = false;
};

/// Between them they call every xnn_define function.
const std::vector<NodeCase>& node_cases();

/// Adds up to a few dozen nodes, which often form the patterns that the passes look for. Value 0 is the only input, an
/// NHWC image. With `is_resizable`, any batch, height and width will do for it.
void add_random_nodes(Net& net, const Encoding& encoding, bool is_resizable);

}  // namespace weebill::test
