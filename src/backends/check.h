#pragma once

#include <optional>

#include "backends/excerpt.h"
#include "graph/step.h"

namespace weebill::backends {

/// Has the reference backend repeat each node on the same inputs, and fails the run at the first whose result strays.
class Checker final : public graph::Watcher {
 public:
  /// With lower precision, a product may stray further.
  explicit Checker(bool has_lower_precision) : has_lower_precision_(has_lower_precision) {}

  Status before(graph::NodeRef node) override;
  Status after(graph::NodeRef node) override;

 private:
  double tolerance(graph::NodeRef node, const graph::Type& type, std::span<const double> expected) const;

  bool has_lower_precision_;
  std::optional<Excerpt> repeated_;
  double largest_input_ = 0;
};

}  // namespace weebill::backends
