#include "backends/check.h"

#include "backends/reference.h"
#include "graph/primitives/reshape.h"
#include "operators/gemm/gemm_type.h"
#include "test/support/draft.h"
#include "test/support/spoiler.h"

namespace weebill::test {
namespace {

using graph::Source;

/// How many nodes a run checks, then those that it doesn't.
std::string report_of(const Draft& draft, graph::Settings settings = {.optimizes = false}) {
  backends::Checker checker(settings);
  settings.watcher = &checker;
  std::string report = refusal_of([&] { draft.run(*draft.model, settings); });
  const weebill_check_info info = checker.info();
  report += joined(info.checked_count);
  for (const weebill_unchecked_node& node : std::span(info.unchecked, info.unchecked_count))
    report += joined("; ", node.op, ": ", node.reason);
  return report;
}

TEST(Check, SeesViewsAndWhatAReshapeComputes) {
  Draft s;
  const ValueId x = s.add({kF32, {2, 3}});
  const ValueId sizes = s.node("shape", {2, 1, 0}, {x}, {kI64})[0];
  s.output(s.node("softmax", {}, s.node("reshape_to", {0}, {x, sizes})));
  EXPECT_EQ(report_of(s), "3");
}

TEST(Check, TheReferenceBackendDoesNotCheckItself) {
  Draft s;
  s.output(s.node("softmax", {}, {s.add({kF32, {2, 3}})}));
  EXPECT_EQ(report_of(s, {.optimizes = false, .choose_lowering = backends::reference_lowering}),
            "0; softmax: it runs on the reference backend itself");
}

TEST(Check, ListsABranchThatKeepsStateAndChecksWhatIsInIt) {
  Draft s;
  for (int branch = 0; branch < 2; ++branch)
    s.nest([&] { s.output(s.node("softmax", {}, {s.add({kF32, {3}, {}, Source::kState})})); });
  s.output(s.node("if", {0, 1}, {s.add({kBool})}));
  EXPECT_EQ(report_of(s), "1; if: its nested graph keeps state from run to run");
}

TEST(Check, ListsAnOpThatTheCatalogLacks) {
  static const graph::Primitive<"novelty"> kNovelty(static_cast<const graph::Op&>(graph::kCopy));
  Draft s;
  s.output(s.node("copy", {}, {s.add({kF32, {3}})}));
  s.graph().nodes[0].op = &kNovelty;
  EXPECT_EQ(report_of(s), "0; novelty: its op has no reference formula");
}

TEST(Check, ABadIndexIsRefusedInTheNodesOwnWords) {
  Draft s;
  s.output(s.node("gather", {0, 0}, {s.add({kF32, {3}}), s.add({kI64, {1}, {3}})}));
  for (const auto lowering : {decltype(&backends::reference_lowering){}, &backends::reference_lowering}) {
    const std::string report = report_of(s, {.optimizes = false, .choose_lowering = lowering});
    EXPECT_TRUE(report.starts_with("node \"gather\" (Drafted): index 3 lies outside an axis of 3")) << report;
  }
}

// Every CPU has kernels that round like this, though a model uses only the fast ones.
TEST(Check, BoundsFollowFromThePrecision) {
  // Large inputs that cancel leave errors of far more than 2% of the output.
  Numbers inputs;
  Numbers weights;
  for (Random random(1); inputs.size() < 4 * 256;) inputs.push_back(100 + random.real(-1, 1));
  for (Random random(2); weights.size() < 8 * 256;) {
    weights.push_back(random.real(-1, 1));
    weights.push_back(-weights.back());
  }
  for (const bool cancels : {false, true}) {
    Draft s;
    const ValueId x = s.add({kF32, {1, 2, 2, 256}, cancels ? inputs : Numbers()});
    const ValueId filter = s.add({kF32, {8, 1, 1, 256}, weights, Source::kConstant});
    s.output(s.node("convolution", {0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 0, 0, 1, 256, 8, 0, 0}, {x, filter}));
    const ValueId depthwise = s.add({kF32, {1, 2, 2, 256}, {}, Source::kConstant});
    s.output(s.node("convolution", {0, 0, 0, 0, 2, 2, 1, 1, 1, 1, 0, 1, 256, 1, 1, 0, 0}, {x, depthwise}));
    for (const GemmType* type : {&gemm_types::kF32AsBf16, &gemm_types::kF32AsF16}) {
      graph::Settings settings{.optimizes = false, .narrow_gemm = type};
      EXPECT_EQ(report_of(s, settings), "2");
      const auto strays = [&](graph::Watcher&& watcher) {
        graph::Settings watched = settings;
        watched.watcher = &watcher;
        return refusal_of([&] { s.run(*s.model, watched); }).find("strays") != std::string::npos;
      };
      EXPECT_TRUE(strays(backends::Checker({.optimizes = false})));
      if (type == &gemm_types::kF32AsBf16 || !cancels) {
        EXPECT_TRUE(strays(Spoiler(settings, *s.model, 0, type == &gemm_types::kF32AsBf16 ? 0.01 : 0.1)));
      }
    }
  }
}

}  // namespace
}  // namespace weebill::test
