#pragma once

#include "backends/check.h"
#include "backends/reals.h"
#include "model/model.h"

namespace weebill::test {

/// Has a checker see a model's output with its first element wrong: by `share` of the largest, or by four steps.
class Spoiler final : public graph::Watcher {
 public:
  Spoiler(const graph::Settings& settings, const Model& model, size_t output, double share)
      : checker_(settings), model_(model), spoiled_(model.outputs[output].id), share_(share) {}

  Status before(graph::NodeRef node) override { return checker_.before(node); }

  Status after(graph::NodeRef node) override {
    const bool is_outermost = node.graph().nested.size() == model_.graph.nested.size();
    if (is_outermost && std::ranges::count(node.outputs(), spoiled_) != 0) spoil(node.graph().values[spoiled_]);
    return checker_.after(node);
  }

 private:
  void spoil(const graph::Value& value) const {
    if (!value.type.is_real()) {
      *at<uint8_t>(value.data) ^= value.type.element == Element::kBool ? 1 : 4;
      return;
    }
    std::vector<double> reals = backends::read_reals(value);
    double largest = 0x1p-10;
    for (const double x : reals) largest = std::isfinite(x) ? std::max(largest, std::abs(x)) : largest;
    reals[0] = std::isfinite(reals[0]) ? reals[0] + share_ * largest : 0;
    backends::write_reals(reals, value);
  }

  backends::Checker checker_;
  const Model& model_;
  graph::ValueId spoiled_;
  double share_;
};

}  // namespace weebill::test
