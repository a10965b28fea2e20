#include "test/support/allocator.h"
#include "test/support/net_cases.h"

namespace weebill::test {
namespace {

TEST(Nodes, GiveTheValuesOfTheirDefinitions) {
  for (const NodeCase& c : node_cases()) {
    Net net;
    const std::vector<Result> expected = c.build(net);
    EXPECT_TRUE(agree(Session(net).run(), expected, c.tolerance)) << c.name;
    EXPECT_TRUE(agree(Session(net, {WEEBILL_FLAG_NO_OPTIMIZATION, 2}).run(), expected, c.tolerance)) << c.name;
  }
}

TEST(Nodes, SurviveEachFailedAllocation) {
  for (const NodeCase& c : node_cases()) {
    SCOPED_TRACE(c.name);
    Net net;
    c.build(net);
    const std::shared_ptr<xnn_subgraph> subgraph = net.build(Library::kWeebill);
    fail_each_allocation([&] {
      xnn_runtime_t runtime = nullptr;
      WEEBILL_TRY(xnn_create_runtime(subgraph.get(), &runtime));
      WEEBILL_TRY(xnn_delete_runtime(runtime));
      WEEBILL_TRY(xnn_create_runtime_v2(subgraph.get(), nullptr, 0, &runtime));
      const std::shared_ptr<xnn_runtime> owner(runtime, xnn_delete_runtime);
      return xnn_reshape_runtime(runtime);
    });
  }
}

TEST(RandomGraphs, GiveTheSameResultsOptimizedOrNotOnAnyThreadsAndShapes) {
  for (uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Net net(seed);
    const xnn_datatype datatype = net.random.pick(
        {xnn_datatype_fp32, xnn_datatype_fp32, xnn_datatype_fp16, xnn_datatype_qint8, xnn_datatype_quint8});
    const bool is_resizable = seed % 2 == 0;
    add_random_nodes(net, Encoding::random(net.random, datatype, 0.01F, 0.03F), is_resizable);
    Session plain(net, {WEEBILL_FLAG_NO_OPTIMIZATION});
    Session optimized(net);
    Session threaded(net, {0, 2});
    for (size_t round = 0; round < (is_resizable ? 3 : 1); ++round) {
      if (round != 0) {
        const size_t most = seed % 10 == 0 ? 60 : 9;
        const Dims dims = {net.random.between(0, 2), net.random.between(1, most), net.random.between(1, most),
                           net.dims(0)[3]};
        for (Session* session : {&plain, &optimized, &threaded}) session->resize(0, dims);
      }
      // Only FP32 weights take in scales and shifts, which rounds differently.
      ASSERT_TRUE(agree(optimized.run(), plain.run(), datatype == xnn_datatype_fp32 ? 1e-4 : 0));
      ASSERT_TRUE(agree(threaded.run(), optimized.results()));
      const size_t allocations = allocation_count();
      ASSERT_SUCCESS(xnn_invoke_runtime(threaded));
      ASSERT_EQ(allocation_count(), allocations);
    }
  }
}

}  // namespace

}  // namespace weebill::test
