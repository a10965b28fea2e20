#pragma once

#include "graph/step.h"
#include "operators/move/move.h"

namespace weebill::graph {

/// The step of a view. It runs only where the output can't share the input's memory.
class CopyStep final : public OperatorStep<Copy> {
  Status create(NodeRef node, const Settings& /*settings*/) override { return op_.create(node.output().type.bytes()); }
  Status reshape(ShapedNode node) override { return op_.reshape(node.output().shape.elements(), 1, 1, 1); }
};

}  // namespace weebill::graph
