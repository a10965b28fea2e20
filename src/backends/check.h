#pragma once

#include <weebill.h>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "backends/excerpt.h"
#include "graph/step.h"
#include "model/refusal.h"

namespace weebill::backends {

/// Has the reference backend repeat each node on the same inputs, and fails the run at the first whose result strays.
class Checker final : public graph::Watcher {
 public:
  /// For a runtime that has these, but for the watcher.
  explicit Checker(const graph::Settings& settings) : settings_(settings) {}

  Status before(graph::NodeRef node) override;
  Status after(graph::NodeRef node) override;
  Status settled(graph::NodeRef node) override;

  weebill_check_info info() const { return {checked_.size(), unchecked_.size(), unchecked_.data()}; }

 private:
  /// What the reference backend made of a node.
  struct Expectation {
    Excerpt excerpt;
    Element precision = Element::kFloat;
    std::vector<double> bounds;
    std::optional<Refusal> refusal;
  };

  void expect(graph::NodeRef node, Element precision, Expectation& expectation) const;
  static Status compare(graph::NodeRef node, Expectation& expectation);

  graph::Settings settings_;
  /// A node with a nested graph is still running while the nodes inside are checked.
  std::map<const graph::Node*, Expectation> running_;
  std::set<const graph::Node*> checked_;
  std::set<const graph::Node*> listed_;
  std::vector<weebill_unchecked_node> unchecked_;
};

}  // namespace weebill::backends
