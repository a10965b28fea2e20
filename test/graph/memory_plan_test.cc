#include "graph/arena.h"
#include "graph/runtime.h"
#include "test/support/net.h"

namespace weebill::test {
namespace {

size_t arena_bytes(const Net& net) {
  graph::Runtime runtime;
  EXPECT_SUCCESS(runtime.create(net.build(Library::kWeebill)->graph, {.optimizes = false}));
  EXPECT_SUCCESS(runtime.reshape());
  return runtime.arena_bytes();
}

TEST(MemoryPlan, WorksInPlaceAndThroughViews) {
  Net net;
  Id x = net.input({16, 16});
  for (size_t round = 0; round < 5; ++round) x = net.reshape(net.unary(xnn_unary_negate, x), {0, 8});
  net.output(net.mean(x, {0}));
  EXPECT_EQ(arena_bytes(net), 1024);
}

TEST(MemoryPlan, WritesStraightIntoAnOutputBehindAView) {
  Net net;
  net.output(net.reshape(net.transpose(net.reshape(net.input({6}, {1, 2, 3, 4, 5, 6}), {2, 3}), {1, 0}), {6}));
  EXPECT_EQ(arena_bytes(net), 0);
  EXPECT_TRUE(agree(Session(net).run(), {{{6}, {1, 4, 2, 5, 3, 6}}}));
}

TEST(MemoryPlan, SparesAValueThatAViewStillNeeds) {
  Net net;
  const Id magnitudes = net.unary(xnn_unary_abs, net.input({2}, {-1, -2}));
  const Id column = net.reshape(magnitudes, {2, 1});
  net.output(net.binary(xnn_binary_add, net.unary(xnn_unary_negate, magnitudes), column));
  EXPECT_TRUE(agree(Session(net).run(), {{{2, 2}, {0, -1, 1, 0}}}));
}

TEST(MemoryPlan, WritesPartsIntoTheirConcatenation) {
  for (const int32_t axis : {1, 3}) {
    Net net;
    const Id x = net.input({1, 4, 4, 8});
    net.output(net.mean(net.concatenate(axis, net.convolve(x, {8, 3}), net.depthwise(x, 3)), {1, 2}));
    EXPECT_EQ(arena_bytes(net), 1024);
    EXPECT_TRUE(net.optimizes_faithfully());
  }
}

TEST(MemoryPlan, CopiesPartsThatAreReadTwice) {
  Net net;
  const Id x = net.input({1, 4, 4, 8});
  const Id twice = net.convolve(x, {8});
  const Id shared = net.convolve(x, {16});
  const Id whole = net.concatenate(3, net.concatenate(3, twice, twice), shared);
  net.output(net.binary(xnn_binary_add, net.convolve(net.unary(xnn_unary_negate, whole), {16}), shared));
  EXPECT_TRUE(net.optimizes_faithfully());
}

TEST(Arena, NeverOverlapsLivePiecesAndMergesFreedOnes) {
  Random random(1);
  graph::Arena arena;
  std::vector<std::pair<graph::Arena::Piece, size_t>> live;
  for (size_t round = 0; round < 3000; ++round) {
    if (live.size() > random.between(0, 40)) {
      std::swap(live[random.between(0, live.size() - 1)], live.back());
      arena.release(live.back().first);
      live.pop_back();
      continue;
    }
    const size_t bytes = random.between(0, size_t{1} << random.between(1, 16));
    graph::Arena::Piece piece = 0;
    ASSERT_SUCCESS(arena.take(bytes, piece));
    const size_t offset = arena.offset(piece);
    ASSERT_TRUE(offset % kCacheLineBytes == 0 && offset + bytes <= arena.bytes());
    for (const auto& [other, size] : live)
      ASSERT_TRUE(offset + bytes <= arena.offset(other) || arena.offset(other) + size <= offset);
    live.emplace_back(piece, bytes);
  }
  for (const auto& [piece, size] : live) arena.release(piece);
  const size_t grown = arena.bytes();
  graph::Arena::Piece all = 0;
  ASSERT_SUCCESS(arena.take(grown, all));
  EXPECT_EQ(arena.bytes(), grown);
}

}  // namespace

}  // namespace weebill::test
