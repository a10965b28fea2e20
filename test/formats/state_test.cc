// State in the session, and the quantizer that needs no samples, on a drafted layer of a decoder.
#include "test/support/allocator.h"
#include "test/support/draft.h"
#include "test/support/folder.h"
#include "test/support/operator.h"
#include "tools/handles.h"

namespace weebill::test {
namespace {

using Floats = std::vector<float>;
using graph::kUnknown;

constexpr size_t kHeads = 2;
constexpr size_t kChannels = 64;

/// Takes [1, heads, tokens, channels], which are the queries, and whose projections are the keys and the values.
tools::Model decoder() {
  Draft draft;
  const auto add_input = [&](const char* name) {
    const graph::Shape shape = {1, kHeads, kUnknown, kChannels};
    ValueId id = 0;
    require(draft.graph().add_value(graph::Value::input(kF32, shape), id));
    draft.model->inputs.push_back({name, id, shape});
    return id;
  };
  const ValueId x = add_input("x");
  const ValueId weights = draft.add({kF32, {kChannels, kChannels}, {}, graph::Source::kConstant});
  const ValueId cache =
      draft.node("concatenate", {2}, {add_input("past.0"), draft.node("fully_connected", {0, 0}, {x, weights})[0]})[0];
  draft.output(draft.node("attention", {0.1, 0, 1, 0, 1}, {x, cache, cache}));
  draft.output({cache});
  draft.model->outputs[1].name = "present.0";
  draft.model->finish(true);
  return tools::Model(publish(draft.model));
}

/// The last token's output, for the second head. A token's numbers follow from its position.
Floats run(const tools::Session& session, size_t first, size_t count) {
  Floats x;
  for (size_t index = 0; index < kHeads * count * kChannels; ++index) {
    const size_t angle = (first + index / kChannels % count) * 131 + index / kChannels / count * 17 + index % kChannels;
    x.push_back(std::sin(static_cast<float>(angle)));
  }
  session.set_input(0, weebill_type_float32, std::vector<int64_t>{1, kHeads, static_cast<int64_t>(count), kChannels},
                    x.data());
  if (session.model.inputs().size() == 2)
    session.set_input(1, weebill_type_float32, std::vector<int64_t>{1, kHeads, 0, kChannels}, nullptr);
  session.run();
  const float* const end = static_cast<const float*>(session.output(0).second) + x.size();
  return {end - kChannels, end};
}

double distance(const Floats& a, const Floats& b) {
  double largest = 0;
  for (size_t index = 0; index < a.size(); ++index) largest = std::max<double>(std::abs(a[index] - b[index]), largest);
  return largest;
}

TEST(State, TokensOneByOneGiveWhatAWholePromptDoes) {
  const tools::Session whole(decoder(), 1);
  const tools::Session session(whole.model.keeping_state({}), 2);
  ASSERT_EQ(session.model.inputs().size() + session.model.outputs().size(), 2);
  run(session, 0, 60);
  for (size_t length = 60; length < 200; ++length) {
    const Floats next = run(session, length, 1);
    if (length % 23 != 0) continue;
    ASSERT_LT(distance(next, run(whole, 0, length + 1)), 1e-4);
  }
  EXPECT_EQ(weebill_cache_length(session.get()), 200);
  EXPECT_EQ(weebill_cut_cache(session.get(), 201), xnn_status_invalid_parameter);
  ASSERT_SUCCESS(weebill_cut_cache(session.get(), 30));
  const tools::Session twin(session.model, 1);
  ASSERT_SUCCESS(weebill_copy_state(twin.get(), session.get()));
  const Floats next = run(session, 30, 1);
  EXPECT_LT(distance(next, run(whole, 0, 31)), 1e-4);
  EXPECT_EQ(run(twin, 30, 1), next);
  ASSERT_SUCCESS(weebill_reset_session(session.get()));
  EXPECT_LT(distance(run(session, 0, 3), run(whole, 0, 3)), 1e-4);
}

TEST(State, ACacheAllocatesOnlyNowAndThen) {
  const tools::Session session(decoder().keeping_state({{"present.0", "past.0"}}), 1);
  run(session, 0, 100);
  size_t allocating_runs = 0;
  for (size_t length = 100; length < 400; ++length) {
    const size_t before = allocation_count();
    run(session, length, 1);
    allocating_runs += allocation_count() != before ? 1 : 0;
  }
  EXPECT_LT(allocating_runs, 15);
}

TEST(State, RefusesPairsThatMakeNoSense) {
  const tools::Model model = decoder();
  EXPECT_THROW(model.keeping_state({{"present.0", "none"}}), tools::Error);
  EXPECT_THROW(model.keeping_state({{"present.0", "past.0"}, {"present.0", "x"}}), tools::Error);
  EXPECT_THROW(model.keeping_state({}).keeping_state({}), tools::Error);
  EXPECT_THROW(model.with_signature("decode"), tools::Error);
}

TEST(DynamicQuantizer, NeedsNoSamples) {
  const Folder folder;
  const tools::Session exact(decoder(), 1);
  const std::string path = folder / "m.weebill";
  for (const auto& [scheme, decibels] : {std::pair{"dynamic", 45}, {"int4", 23}}) {
    const tools::Quantizer quantizer(exact.model, 2, scheme, 100, {});
    EXPECT_THROW(quantizer.calibrate({{}, {}}), tools::Error);
    EXPECT_GT(quantizer.save(path)[0].decibels, decibels);
    const tools::Model small({path.c_str(), nullptr, 0, nullptr, 0, 0, nullptr});
    EXPECT_LT(distance(run(tools::Session(small.keeping_state({}), 1, WEEBILL_FLAG_CHECK), 0, 9), run(exact, 0, 9)),
              20 * std::pow(10, -decibels / 20.0));
  }
}

}  // namespace
}  // namespace weebill::test
