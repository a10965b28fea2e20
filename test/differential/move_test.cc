#include "test/support/move_case.h"
#include "test/support/operator.h"

namespace weebill::test {
namespace {

struct Outcome {
  xnn_status status = xnn_status_success;
  xnn_status one_shot_status = xnn_status_success;
  std::vector<size_t> size;
  std::vector<uint8_t> output;
  std::vector<uint8_t> one_shot_output;

  bool operator==(const Outcome&) const = default;
};

Outcome outcome_of(Library library, const MoveCase& c, const std::vector<uint8_t>& input, size_t output_bytes) {
  Outcome outcome;
  outcome.output.resize(output_bytes);
  outcome.one_shot_output.resize(output_bytes);
  ScopedOperator op(library);
  outcome.status = c.plan(library, op.out(), &outcome.size);
  if (outcome.status == xnn_status_success) {
    EXPECT_SUCCESS(c.setup(library, op, input.data(), outcome.output.data()));
    EXPECT_SUCCESS(XNN(library, xnn_run_operator)(op, nullptr));
  }
  if (library == Library::kXnnpack && c.kind == MoveKind::kTranspose && outcome.status != xnn_status_success) {
    // XNNPACK frees a transposition that it refuses, even the one-shot form's, which is on its stack.
    *op.out() = nullptr;
    outcome.one_shot_status = outcome.status;
  } else if (c.has_one_shot()) {
    outcome.one_shot_status = c.run_once(library, input.data(), outcome.one_shot_output.data(), nullptr);
  }
  return outcome;
}

TEST(MoveBesideXnnpack, GivesTheSameStatusesAndBytes) {
  if (!load_xnnpack()) GTEST_SKIP() << "no XNNPACK";
  Random random(1);
  for (size_t i = 0; i < 150 * kMoveKinds; ++i) {
    MoveCase c = MoveCase::draw(random, static_cast<MoveKind>(i % kMoveKinds));
    const std::vector<uint8_t> input = random.values<uint8_t>(c.input_bytes() + XNN_EXTRA_BYTES);
    const size_t output_bytes = c.expected(input.data()).size();
    if (random.one_in(4)) c.spoil(random);
    const Outcome ours = outcome_of(Library::kWeebill, c, input, output_bytes);
    const Outcome theirs = outcome_of(Library::kXnnpack, c, input, output_bytes);
    ASSERT_TRUE(ours == theirs) << c.describe() << ": statuses " << ours.status << " and " << theirs.status;
  }
}

}  // namespace
}  // namespace weebill::test
