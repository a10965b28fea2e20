#include "test/support/operator.h"
#include "test/support/resize_case.h"

namespace weebill::test {
namespace {

xnn_status run_on(Library library, const ResizeCase& c, const Pixels& input, const Pixels& output) {
  ScopedOperator op(library);
  if (const xnn_status status = c.prepare(library, op.out()); status != xnn_status_success) return status;
  EXPECT_SUCCESS(c.setup(library, op, input.data(), output.data()));
  return XNN(library, xnn_run_operator)(op, nullptr);
}

TEST(ResizeBesideXnnpack, GivesTheSameStatusesAndValues) {
  if (!load_xnnpack()) GTEST_SKIP() << "no XNNPACK";
  Random random(1);
  for (size_t i = 0; i < 100 * kResizeKinds; ++i) {
    ResizeCase c = ResizeCase::draw(random, static_cast<ResizeKind>(i % kResizeKinds));
    // XNNPACK refuses NCHW on most CPUs, so it gets the same images in NHWC.
    ResizeCase nhwc = c;
    nhwc.kind = static_cast<ResizeKind>(c.type());
    const std::vector<double> values = c.draw_input(random);
    const Pixels our_input = c.input_tensor(values, Edge::kEnd);
    const Pixels their_input = nhwc.input_tensor(values, Edge::kEnd, Library::kXnnpack);
    const Pixels ours = c.output_tensor(Edge::kEnd);
    const Pixels theirs = nhwc.output_tensor(Edge::kEnd);
    if (random.one_in(4)) {
      Random same_choice = random;
      c.spoil(random);
      nhwc.spoil(same_choice);
    }
    SCOPED_TRACE(c.describe());
    const xnn_status status = run_on(Library::kXnnpack, nhwc, their_input, theirs);
    if (status == xnn_status_unsupported_hardware && c.type() == PixelType::kF16) continue;
    ASSERT_EQ(run_on(Library::kWeebill, c, our_input, ours), status);
    if (status != xnn_status_success) continue;
    // XNNPACK rounds FP16's weights, and each step, to FP16.
    const double tolerance = c.type() == PixelType::kF16 ? 4e-3 : rounding_of(c.type());
    EXPECT_TRUE(ours.holds(c.to_layout(theirs.values()), tolerance));
  }
}

}  // namespace
}  // namespace weebill::test
