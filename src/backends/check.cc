#include "backends/check.h"

#include "backends/partition.h"
#include "backends/reals.h"
#include "backends/reference.h"
#include "graph/primitives/reduce.h"
#include "graph/primitives/support/gemm_operands.h"
#include "model/refusal.h"

namespace weebill::backends {

namespace {

using graph::NodeRef;

double largest_finite(std::span<const double> reals) {
  double largest = 0;
  for (const double x : reals) largest = std::isfinite(x) ? std::max(largest, std::abs(x)) : largest;
  return largest;
}

}  // namespace

Status Checker::before(NodeRef node) {
  return catching([&] {
    repeated_.reset();
    const bool is_plugin = is_partition(node);
    if (!is_plugin && reference_lowering(node) == nullptr) return kSuccess;
    repeated_.emplace().add(is_plugin ? enter_partition(node) : node);
    largest_input_ = largest_finite(read_reals(repeated_->graph[0].input()));
    Owned<graph::Step> step;
    return evaluate(repeated_->graph[0], {.choose_lowering = reference_lowering}, Threads(nullptr), step);
  });
}

/// A sum that cancels keeps the rounding errors of its terms, and so the input's size counts a little.
double Checker::tolerance(NodeRef node, const graph::Type& type, std::span<const double> expected) const {
  if (!type.is_float()) return type.is_quantized_byte() ? 1.001 * type.scale : 0;
  const bool is_product = node->op->packs(graph::kFilter);
  const double share = has_lower_precision_ && is_product ? 2e-2 : type.element == Element::kHalf ? 2e-3 : 1e-4;
  return share * (largest_finite(expected) + (is_product || node.is(graph::kReduce) ? largest_input_ / 100 : 0)) +
         1e-37;
}

Status Checker::after(NodeRef node) {
  return catching([&] {
    std::optional<Excerpt> repeated = std::exchange(repeated_, {});
    for (size_t output = 0; repeated && output < node->output_count; ++output) {
      const NodeRef twin = repeated->graph[0];
      const std::vector<double> expected = read_reals(twin.output(output));
      const std::vector<double> actual = read_reals(node.output(output));
      const double allowed = tolerance(twin, twin.output(output).type, expected);
      for (size_t index = 0; index < expected.size(); ++index) {
        if (actual[index] == expected[index] || std::abs(actual[index] - expected[index]) <= allowed ||
            (std::isnan(actual[index]) && std::isnan(expected[index])))
          continue;
        return fail(xnn_status_invalid_state,
                    "it strays from the reference backend: element %zu of its output is %.9g, not %.9g within %.3g",
                    index, actual[index], expected[index], allowed);
      }
    }
    return kSuccess;
  });
}

}  // namespace weebill::backends
