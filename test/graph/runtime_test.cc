#include <thread>

#include "bench/models/many_nodes.h"
#include "bench/support/calls.h"
#include "test/support/allocator.h"
#include "test/support/net.h"

namespace weebill::test {
namespace {

TEST(Runtime, KeepsItsStepsInOrder) {
  Net net;
  const Id x = net.input({2});
  const Id y = net.output(net.unary(xnn_unary_negate, x));
  const Session session(net);
  float data[] = {1, 2, 3};
  const xnn_external_value ends[] = {{x, data}, {y, data}, {9, data}};
  EXPECT_TRUE(refused(xnn_invoke_runtime(session), "reshape", xnn_status_invalid_state));
  EXPECT_TRUE(refused(xnn_setup_runtime_v2(session, 2, ends), "reshape", xnn_status_invalid_state));
  EXPECT_TRUE(refused(xnn_setup_runtime(session, 3, ends), "value 9 is neither"));
  ASSERT_SUCCESS(xnn_setup_runtime(session, 2, ends));
  ASSERT_SUCCESS(xnn_invoke_runtime(session));
  const size_t longer = 3;
  ASSERT_SUCCESS(xnn_reshape_external_value(session, x, 1, &longer));
  EXPECT_TRUE(refused(xnn_invoke_runtime(session), "reshape", xnn_status_invalid_state));
  ASSERT_SUCCESS(xnn_setup_runtime(session, 0, nullptr));
  ASSERT_SUCCESS(xnn_invoke_runtime(session));
  EXPECT_EQ(Values(data, data + 3), Values({1, 2, -3}));
}

TEST(Runtime, NamesTheNodeOfAnUnboundValue) {
  Net net;
  const Id x = net.input({2});
  const Id y = net.output(net.mean(net.unary(xnn_unary_abs, x), {0}));
  float data[2] = {};
  const xnn_external_value input = {x, data};
  const xnn_external_value output = {y, data};
  EXPECT_TRUE(refused(xnn_setup_runtime(Session(net), 1, &input), "node 1 (reduce): the external value 2"));
  EXPECT_TRUE(refused(xnn_setup_runtime(Session(net), 1, &output), "node 0 (unary): the external value 0"));
}

TEST(Runtime, NamesTheNodeWhoseShapesClashAndRecovers) {
  Net net;
  const Id x = net.input({1, 4, 4, 3});
  net.output(net.binary(xnn_binary_add, net.convolve(x, {.outputs = 2, .size = 3, .is_valid = true}),
                        net.constant({2, 2, 2})));
  Session session(net, {WEEBILL_FLAG_NO_OPTIMIZATION});
  const std::pair<Dims, const char*> clashes[] = {
      {{1, 4, 4, 2}, "node 0 (convolution): the input has the shape [1, 4, 4, 2], where [?, ?, ?, 3]"},
      {{4, 4, 3}, "node 0 (convolution): the input is [4, 4, 3], and must have 4"},
      {{1, 2, 4, 3}, "node 0 (convolution): input_height is 2"},
      {{1, 5, 4, 3}, "node 1 (binary): the shapes [1, 3, 2, 2] and [2, 2, 2] don't broadcast"}};
  for (const auto& [dims, sentence] : clashes) {
    session.resize(x, dims);
    EXPECT_TRUE(refused(session.prepare(), sentence));
    EXPECT_EQ(xnn_invoke_runtime(session), xnn_status_invalid_state);
  }
  session.resize(x, {3, 3, 3, 3});
  EXPECT_EQ(session.run().at(0).dims, Dims({3, 2, 2, 2}));
}

TEST(Runtime, ReadsStateInTheOrderOfDefinition) {
  Net net;
  const Id x = net.input({1}, {1});
  const Id total = net.state({1});
  const Id previous = net.state({1});
  const Id before = net.copy(total);
  net.output(net.copy(previous));
  EXPECT_SUCCESS(DEFINE(net, xnn_define_binary, xnn_binary_add, nullptr, total, x, total, 0));
  EXPECT_SUCCESS(DEFINE(net, xnn_define_copy, before, previous, 0));
  net.output(net.copy(total));
  for (const uint32_t flags : {0U, WEEBILL_FLAG_NO_OPTIMIZATION}) {
    Session session(net, {flags});
    for (const double run : {1, 2, 3})
      EXPECT_TRUE(agree(session.run(), {{{1}, {std::max(run - 2, 0.0)}}, {{1}, {run}}}));
  }
}

TEST(Workspace, SharesStateAndMayGrowUnderARuntime) {
  Net writer;
  const Id state = writer.state({2});
  const Id source = writer.input({2}, {3, 4});
  EXPECT_SUCCESS(DEFINE(writer, xnn_define_copy, source, state, 0));
  Net reader;
  reader.output(reader.mean(reader.unary(xnn_unary_negate, reader.state({2})), {0}));
  Net large;
  large.output(large.mean(large.unary(xnn_unary_abs, large.state({5000})), {0}));

  xnn_workspace_t workspace = nullptr;
  ASSERT_SUCCESS(xnn_create_workspace(&workspace));
  Session writing(writer, {.workspace = workspace});
  Session reading(reader, {.workspace = workspace});
  Session growing(large, {.workspace = workspace});
  ASSERT_SUCCESS(xnn_release_workspace(workspace));
  EXPECT_TRUE(agree(reading.run(), {{{1}, {0}}}));
  writing.run();
  EXPECT_TRUE(agree(growing.run(), {{{1}, {7.0 / 5000}}}, 1e-6));
  ASSERT_SUCCESS(xnn_invoke_runtime(reading));
  EXPECT_TRUE(agree(reading.results(), {{{1}, {-3.5}}}));
}

Net block_net(size_t size) {
  Net net;
  const Id wide = net.convolve(net.input({1, size, size, 8}), {64});
  const Id scaled =
      net.binary(xnn_binary_multiply, net.depthwise(wide, 3), net.unary(xnn_unary_abs, net.constant({64})));
  net.output(net.convolve(net.clamp(scaled, 0, 6), {8}));
  return net;
}

TEST(Runtime, ProfilesEachNodeThatIsLeft) {
  const Net net = block_net(48);
  Session session(net, {XNN_FLAG_BASIC_PROFILING, 2});
  session.run();
  size_t count = 0;
  size_t size = 0;
  char names[36];
  uint64_t times[3];
  EXPECT_TRUE(refused(xnn_get_runtime_profiling_info(session, xnn_profile_info_operator_name, 0, nullptr, &size),
                      "36 is needed", xnn_status_out_of_memory));
  ASSERT_SUCCESS(xnn_get_runtime_profiling_info(session, xnn_profile_info_operator_name, size, names, &size));
  ASSERT_SUCCESS(xnn_get_runtime_profiling_info(session, xnn_profile_info_num_operators, sizeof(count), &count, &size));
  ASSERT_SUCCESS(
      xnn_get_runtime_profiling_info(session, xnn_profile_info_operator_timing, sizeof(times), times, &size));
  EXPECT_EQ(count, 3);
  EXPECT_STREQ(names + 24, "convolution");
  EXPECT_GT(std::ranges::min(times), 0);
  EXPECT_TRUE(refused(
      xnn_get_runtime_profiling_info(Session(net), xnn_profile_info_num_operators, sizeof(count), &count, &size),
      "XNN_FLAG_BASIC_PROFILING", xnn_status_invalid_state));
}

TEST(Runtime, SharesOneSetOfWeightsAmongThreads) {
  const Net net = block_net(40);
  const std::vector<Result> expected = Session(net).run();
  const std::shared_ptr<xnn_subgraph> subgraph = net.build(Library::kWeebill);
  xnn_weights_cache_t cache = nullptr;
  ASSERT_SUCCESS(xnn_create_weights_cache(&cache));
  {
    const size_t at_first = live_blocks();
    Session first(net, {.cache = cache});
    const size_t with_one = live_blocks();
    EXPECT_TRUE(refused(first.prepare(), "not been finalized", xnn_status_invalid_state));
    ASSERT_SUCCESS(xnn_finalize_weights_cache(cache, xnn_weights_cache_finalization_kind_soft));
    const size_t before_second = live_blocks();
    const Session second(net, {.cache = cache});
    EXPECT_EQ(live_blocks() - before_second + 3, with_one - at_first);

    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        xnn_runtime_t from_shared_subgraph = nullptr;
        EXPECT_SUCCESS(xnn_create_runtime_v3(subgraph.get(), cache, nullptr, 0, &from_shared_subgraph));
        EXPECT_SUCCESS(xnn_delete_runtime(from_shared_subgraph));
        Session session(net, {.cache = cache});
        for (size_t run = 0; run < 3; ++run) EXPECT_TRUE(agree(session.run(), expected));
      });
    }
  }
  EXPECT_SUCCESS(xnn_delete_weights_cache(cache));
}

TEST(Runtime, SurvivesEachFailedAllocation) {
  const Net net = block_net(48);
  const std::shared_ptr<xnn_subgraph> subgraph = net.build(Library::kWeebill);
  for (const uint32_t flags : {XNN_FLAG_BASIC_PROFILING, XNN_FLAG_FORCE_FP16_INFERENCE}) {
    fail_each_allocation([&] {
      xnn_workspace_t workspace = nullptr;
      xnn_runtime_t runtime = nullptr;
      WEEBILL_TRY(xnn_create_workspace(&workspace));
      xnn_status status = xnn_create_runtime_v4(subgraph.get(), nullptr, workspace, nullptr, flags, &runtime);
      if (status == xnn_status_success) status = xnn_reshape_runtime(runtime);
      xnn_delete_runtime(runtime);
      xnn_release_workspace(workspace);
      return status;
    });
  }
  fail_each_allocation([] {
    try {
      bench::prepare_many_nodes(20, false);
      return xnn_status_success;
    } catch (const bench::CallFailed& failure) {
      return failure.status;
    }
  });
}

TEST(Runtime, TakesAHundredThousandNodes) {
  EXPECT_EQ(bench::prepare_many_nodes(100'000, true, true), 100'000);
  EXPECT_EQ(bench::prepare_many_nodes(100'000, false, true), 100'000);
}

}  // namespace

}  // namespace weebill::test
