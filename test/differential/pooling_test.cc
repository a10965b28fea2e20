#include "test/support/operator.h"
#include "test/support/pooling_case.h"

namespace weebill::test {
namespace {

xnn_status run_on(Library library, const PoolingCase& c, const PoolingTensorSet& set, PoolingCase::Plan& plan) {
  ScopedOperator op(library);
  if (const xnn_status status = c.prepare(library, op.out(), plan); status != xnn_status_success) return status;
  const Guarded<std::byte> workspace(plan.workspace_size, Edge::kBegin);
  EXPECT_SUCCESS(
      c.setup(library, op, workspace.data(), set.input.data(), set.output.data(), set.index.data<uint32_t>()));
  return XNN(library, xnn_run_operator)(op, nullptr);
}

TEST(PoolingBesideXnnpack, GivesTheSameStatusesAndValues) {
  if (!load_xnnpack()) GTEST_SKIP() << "no XNNPACK";
  Random random(1);
  for (size_t i = 0; i < 100 * kPoolingKinds; ++i) {
    PoolingCase c = PoolingCase::draw(random, static_cast<PoolingKind>(i % kPoolingKinds), true);
    const PoolingValues input = c.draw_input(random);
    const PoolingTensorSet ours = c.tensors(input, Edge::kEnd);
    const PoolingTensorSet theirs = c.tensors(input, Edge::kEnd, Library::kXnnpack);
    if (random.one_in(4)) c.spoil(random);
    SCOPED_TRACE(c.describe());
    PoolingCase::Plan our_plan;
    PoolingCase::Plan their_plan;
    const xnn_status status = run_on(Library::kXnnpack, c, theirs, their_plan);
    if (status == xnn_status_unsupported_hardware && c.type() == PixelType::kF16) continue;
    // XNNPACK lets bounds in the wrong order through in some types.
    const xnn_status expected = c.output_min > c.output_max ? xnn_status_invalid_parameter : status;
    ASSERT_EQ(run_on(Library::kWeebill, c, ours, our_plan), expected);
    if (expected != xnn_status_success) continue;
    ASSERT_TRUE(our_plan.height == their_plan.height && our_plan.width == their_plan.width);
    // XNNPACK sums FP16 in FP16.
    const double tolerance = c.type() == PixelType::kF16 ? 3e-3 : 0;
    EXPECT_TRUE(c.holds(ours, {theirs.output.values(), theirs.index.values()}, tolerance));
  }
}

}  // namespace
}  // namespace weebill::test
