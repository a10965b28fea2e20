#include "backends/partition.h"

#include "test/support/draft.h"
#include "test/support/fake_plugin.h"

namespace weebill::test {
namespace {

TEST(Partition, SizesThatTheInterfaceDoesNotDescribeStayOnTheHost) {
  for (const size_t mask_columns : {4, 1}) {
    Draft draft;
    const std::vector<ValueId> inputs = {draft.add({kF32, {3, 2}}), draft.add({kF32, {2, 4}}),
                                         draft.add({kF32, {4, 5}}), draft.add({kF32, {3, mask_columns}})};
    draft.output(draft.node("softmax", {}, draft.node("attention", {0.5}, inputs)));
    const std::vector<std::string> expected = draft.run(*draft.model, {.optimizes = false});

    graph::PartialShape& mask = draft.graph().values[inputs[3]].shape;
    mask = {3, graph::kUnknown};
    FakePlugin fake;
    fake.take(draft.graph());
    EXPECT_EQ(fake.offers.size(), 2);
    mask = {3, mask_columns};
    const std::string refusal = refusal_of([&] { EXPECT_EQ(draft.run(*draft.model, {.optimizes = false}), expected); });
    EXPECT_EQ(refusal.ends_with("it was run"), mask_columns == 4) << refusal;
    EXPECT_EQ(refusal.empty(), mask_columns == 1) << refusal;
  }
}

TEST(Partition, ARegionGathersNodesThatDoNotWaitForTheHost) {
  Draft draft;
  const ValueId x = draft.add({kF32, {2, 3}});
  const ValueId first = draft.node("softmax", {}, {x})[0];
  // Version 1 has no such reduction.
  const ValueId on_host = draft.node("reduce", {4, 0, 0, 2, 1, 1}, {first})[0];
  draft.output(draft.node("softmax", {}, {x}));
  draft.output(draft.node("softmax", {}, {on_host}));
  FakePlugin fake;
  fake.take(draft.graph());
  EXPECT_EQ(fake.offers.size(), 3);
  ASSERT_EQ(draft.graph().nodes.size(), 3);
  EXPECT_EQ(draft.graph()[0]->output_count, 2);
  EXPECT_FALSE(backends::is_partition(draft.graph()[1]));
}

TEST(Partition, AForwardSliceIsOfferedWithoutItsLaterAttribute) {
  Draft draft;
  const DraftOperand one = {kI64, {1}, {1}, graph::Source::kConstant};
  draft.output(draft.node("slice", {1, 0, 1}, {draft.add({kF32, {3}}), draft.add(one), draft.add(one)}));
  FakePlugin fake;
  fake.take(draft.graph());
  ASSERT_EQ(fake.offers.size(), 1);
  EXPECT_EQ(fake.offers[0].attributes, (Numbers{1, 0}));
}

}  // namespace
}  // namespace weebill::test
