#pragma once

#include "graph/step.h"

namespace weebill::graph {

/// `Base`, for an op whose output may have elements while its first input has none, as a sum of no terms does.
/// Operators refuse that, and kFill writes the output instead.
template <class Base, void (*kFill)(ShapedNode node)>
class OrFilled final : public Base {
  Status reshape(ShapedNode node) override {
    is_filled_ = node.input().shape.elements() == 0;
    return is_filled_ ? kSuccess : Base::reshape(node);
  }

  Status setup(ShapedNode node) override { return is_filled_ ? kSuccess : Base::setup(node); }

  Status run(ShapedNode node, const Threads& threads) override {
    if (!is_filled_) return Base::run(node, threads);
    kFill(node);
    return kSuccess;
  }

  bool spread_output(size_t stride) override { return !is_filled_ && Base::spread_output(stride); }
  StripRule strip_rule(ShapedNode node) const override { return is_filled_ ? StripRule() : Base::strip_rule(node); }

  bool is_filled_ = false;
};

}  // namespace weebill::graph
