#include "backends/check.h"

#include <cfloat>

#include "backends/partition.h"
#include "backends/reals.h"
#include "backends/reference.h"
#include "backends/reference/formula.h"
#include "graph/primitives/support/gemm_operands.h"

namespace weebill::backends {

namespace {

using graph::NodeRef;
using graph::Value;

template <class... Pieces>
Status stray(const Pieces&... pieces) {
  return fail(xnn_status_invalid_state, "it strays from the reference backend: %s", joined(pieces...).c_str());
}

std::string text_of(double number) {
  char text[32];
  std::snprintf(text, sizeof(text), "%.9g", number);
  return text;
}

Status compare_exactly(const Value& actual, const Value& expected, const std::string& output) {
  // Nibbles and complex numbers are compared by their bytes.
  const auto numbers = [](Value value) {
    if (!graph::has_numbers(value.type) && value.type.scaling == graph::Scaling::kNone) {
      value.shape = {value.bytes().value()};
      value.type = {Element::kUint8};
    }
    return reference::stored_numbers<int64_t>(value);
  };
  const auto ours = numbers(actual);
  const auto theirs = numbers(expected);
  const auto [our, their] = std::ranges::mismatch(ours, theirs);
  if (our == ours.end()) return kSuccess;
  return stray("element ", our - ours.begin(), " of ", output, " is ", *our, ", not ", *their);
}

Status compare_within(const Value& actual, const Value& expected, std::span<const double> bounds,
                      const std::string& output) {
  const std::vector<double> ours = read_reals(actual);
  const std::vector<double> theirs = read_reals(expected);
  for (size_t index = 0; index < ours.size(); ++index) {
    const double our = ours[index];
    const double their = theirs[index];
    const double bound = bounds.empty() ? 0 : bounds[index];
    // Kernels flush denormal numbers to 0.
    if (our == their || std::fabs(our - their) <= bound + FLT_MIN || bound == INFINITY ||
        (std::isnan(our) && std::isnan(their)))
      continue;
    return stray("element ", index, " of ", output, " is ", text_of(our), ", not ", text_of(their),
                 bound == 0 ? "" : " within " + text_of(static_cast<float>(bound)));
  }
  return kSuccess;
}

}  // namespace

void Checker::expect(NodeRef node, Element precision, Expectation& expectation) const {
  expectation = {};
  expectation.precision = precision;
  expectation.excerpt.add(is_partition(node) ? enter_partition(node) : node);
  try {
    expectation.bounds = evaluate_reference(expectation.excerpt.graph[0], settings_, precision);
  } catch (const Refusal& refusal) {
    // The node itself is about to say why, in its own words.
    if (refusal.status == xnn_status_out_of_memory || refusal.status == xnn_status_invalid_state) throw;
    expectation.refusal = refusal;
  }
}

Status Checker::compare(NodeRef node, Expectation& expectation) {
  if (expectation.refusal) return stray("that refuses it, since ", expectation.refusal->sentence);
  for (size_t index = 0; index < node->output_count; ++index) {
    const Value& actual = node.output(index);
    const Value& expected = expectation.excerpt.graph[0].output(index);
    const std::string output = node->output_count == 1 ? "its output" : joined("its output ", index);
    if (actual.shape != expected.shape)
      return stray(output, " has the shape ", actual.shape.text().c_str(), ", not ", expected.shape.text().c_str());
    const std::span bounds(expectation.bounds.data(), index == 0 ? expectation.bounds.size() : 0);
    WEEBILL_TRY(actual.type.is_real() || !bounds.empty() ? compare_within(actual, expected, bounds, output)
                                                         : compare_exactly(actual, expected, output));
  }
  return kSuccess;
}

Status Checker::before(NodeRef node) {
  return catching([&] {
    const bool is_plugin = is_partition(node);
    const char* obstacle = is_plugin ? nullptr : reference_obstacle(node);
    if (!is_plugin && obstacle == nullptr && settings_.choose_lowering != nullptr)
      obstacle = "it runs on the reference backend itself";
    if (obstacle == nullptr) {
      const bool may_narrow = settings_.narrow_gemm != nullptr && node->op->packs(graph::kFilter) &&
                              node.input(graph::kFilter).type.element == Element::kFloat;
      expect(node, may_narrow ? settings_.narrow_gemm->weights : Element::kFloat, running_[&*node]);
    } else if (listed_.insert(&*node).second) {
      const Array<graph::Origin>& origins = node.graph().origins;
      const graph::Origin origin = origins.empty() ? graph::Origin{"", ""} : origins[node->number];
      unchecked_.push_back({{origin.name, origin.type}, node->op->name, obstacle});
    }
    return kSuccess;
  });
}

Status Checker::after(NodeRef node) {
  return catching([&] {
    const auto entry = running_.extract(&*node);
    if (entry.empty()) return kSuccess;
    checked_.insert(&*node);
    Expectation& expectation = entry.mapped();
    if (expectation.precision == Element::kFloat) return compare(node, expectation);
    // Lower precision is allowed, and not promised. A GEMM leaves its inputs as they were.
    if (compare(node, expectation) == kSuccess) return kSuccess;
    Expectation unrounded;
    expect(node, Element::kFloat, unrounded);
    return compare(node, unrounded) == kSuccess ? kSuccess : compare(node, expectation);
  });
}

Status Checker::settled(NodeRef node) {
  WEEBILL_TRY(before(node));
  return after(node);
}

}  // namespace weebill::backends
