#include "test/support/net_cases.h"

namespace weebill::test {
namespace {

constexpr SessionOptions kXnnpack = {.library = Library::kXnnpack};

TEST(GraphsBesideXnnpack, NodesGiveTheSameValues) {
  if (!load_xnnpack()) GTEST_SKIP() << "no XNNPACK";
  for (const NodeCase& c : node_cases()) {
    if (c.is_ours_alone) continue;
    SCOPED_TRACE(c.name);
    Net net;
    c.build(net);
    EXPECT_TRUE(agree(Session(net).run(), Session(net, kXnnpack).run(), 1e-5));
  }
}

TEST(GraphsBesideXnnpack, RandomGraphsAgree) {
  if (!load_xnnpack()) GTEST_SKIP() << "no XNNPACK";
  for (uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Net net(seed);
    add_random_nodes(net, kFp32, false);
    // XNNPACK's fusion aborts on a dead branch. It has a private flag against that, with the same bit as ours.
    Session theirs(net, {.flags = WEEBILL_FLAG_NO_OPTIMIZATION, .library = Library::kXnnpack});
    EXPECT_TRUE(agree(Session(net).run(), theirs.run(), 1e-4));
  }
}

TEST(GraphsBesideXnnpack, ValuesAreJudgedAlike) {
  if (!load_xnnpack()) GTEST_SKIP() << "no XNNPACK";
  Random random(1);
  for (size_t round = 0; round < 2000; ++round) {
    const auto datatype =
        random.pick({xnn_datatype_fp32, xnn_datatype_qint8, xnn_datatype_quint8, xnn_datatype_qint32});
    const auto per_channel = random.pick({xnn_datatype_qcint8, xnn_datatype_qcint4, xnn_datatype_qcint32});
    const int32_t zero_point = random.pick({0, 0, 8, -128, 128, 256});
    const float scales[] = {1, random.pick({1.0F, 0.5F, 0.0F, -1.0F, INFINITY, NAN})};
    const Dims dims(random.between(1, 7), 2);
    const size_t axis = random.between(0, 3);
    const auto judge = [&](Library library) {
      return std::pair(
          XNN(library, xnn_validate_quantized_tensor)(datatype, zero_point, scales[1], dims.size(), dims.data()),
          XNN(library, xnn_validate_channelwise_quantized_tensor)(per_channel, zero_point, scales, dims.size(), axis,
                                                                  dims.data()));
    };
    ASSERT_EQ(judge(Library::kWeebill), judge(Library::kXnnpack)) << round;
  }
}

}  // namespace

}  // namespace weebill::test
