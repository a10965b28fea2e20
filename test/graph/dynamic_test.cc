// What the graph carries for model formats, and the subgraph API can't express.
#include <numeric>

#include "graph/primitives/binary.h"
#include "graph/primitives/control_flow.h"
#include "graph/primitives/convolution.h"
#include "graph/primitives/pad.h"
#include "graph/primitives/range.h"
#include "graph/primitives/reduce.h"
#include "graph/primitives/reshape.h"
#include "graph/primitives/shape_of.h"
#include "graph/primitives/slice.h"
#include "graph/primitives/transpose.h"
#include "graph/primitives/unary.h"
#include "graph/runtime.h"
#include "test/support/allocator.h"
#include "test/support/operator.h"

namespace weebill::graph {
namespace {

using namespace test;
using enum Element;

struct Builder : Graph {
  ValueId add(const Value& value) {
    ValueId id = kNoValue;
    EXPECT_SUCCESS(add_value(value, id));
    return id;
  }
  ValueId input(Element element, const Shape& shape) { return add({{element}, shape, Source::kInput}); }
  ValueId constant(Element element, const Shape& shape, void* data) {
    const ValueId id = add({{element}, shape, Source::kConstant});
    values[id].data = data;
    return id;
  }
  ValueId output(ValueId id) {
    values[id].is_output = true;
    return id;
  }

  template <class Attributes>
  ValueId node(const OpWith<Attributes>& op, const std::type_identity_t<Attributes>& attributes, Operands inputs,
               Element element = kFloat) {
    const ValueId id = add({{element}, {}});
    EXPECT_SUCCESS(add_node(op, attributes, inputs, {id}));
    return id;
  }
};

template <class T = float>
std::vector<T> contents(const Value& value) {
  return {at<T>(value.data), at<T>(value.data) + value.shape.elements()};
}

Status run(Runtime& runtime) {
  WEEBILL_TRY(runtime.reshape());
  WEEBILL_TRY(runtime.setup());
  return runtime.invoke();
}

/// Nests a graph of one node, and returns its index.
template <class Attributes>
uint32_t nest(Graph& outer, const OpWith<Attributes>& op, const std::type_identity_t<Attributes>& attributes) {
  Builder inner;
  inner.output(inner.node(op, attributes, {inner.input(kFloat, {})}));
  Shared<Graph> shared;
  EXPECT_SUCCESS(shared.ensure("a branch"));
  *shared = std::move(inner);
  EXPECT_SUCCESS(outer.nested.push(shared));
  return outer.nested.size() - 1;
}

TEST(If, RunsOneBranchWhateverItsShape) {
  Builder graph;
  const ValueId condition = graph.input(kBool, {});
  const ValueId x = graph.input(kFloat, {3});
  const IfAttributes branches = {nest(graph, kUnary, {xnn_unary_negate, {}}),
                                 nest(graph, kReduce, {{1, {0}}, Reduction::kSum, 0})};
  const ValueId chosen = graph.node(kIf, branches, {condition, graph.node(kUnary, {xnn_unary_abs, {}}, {x})});
  const ValueId y = graph.output(graph.node(kBinary, xnn_binary_add, {chosen, chosen}));
  EXPECT_TRUE(refused(graph.add_node(kIf, branches, {condition}, {chosen}), "nested graph 0 differ"));

  float data[] = {1, -2, 3};
  bool is_true = true;
  const auto start = [&](Runtime& runtime) {
    WEEBILL_TRY(runtime.create(graph, {pool_of(2)}));
    runtime.bind(condition, &is_true);
    runtime.bind(x, data);
    return run(runtime);
  };
  Runtime runtime;
  ASSERT_SUCCESS(start(runtime));
  EXPECT_EQ(contents(runtime.value(y)), std::vector<float>({-2, -4, -6}));
  is_true = false;
  ASSERT_SUCCESS(runtime.invoke());
  EXPECT_EQ(contents(runtime.value(y)), std::vector<float>({12}));
  const size_t allocations = allocation_count();
  is_true = true;
  ASSERT_SUCCESS(runtime.invoke());
  EXPECT_EQ(allocation_count(), allocations);
  EXPECT_EQ(runtime.value(y).shape, Shape{3});
  fail_each_allocation([&] {
    Runtime another;
    return start(another);
  });
}

TEST(Shapes, WhatDependsOnDataSharesMemoryAndOutlivesItsViews) {
  Builder graph;
  graph.memory_limit = 5 * 4000;
  float zero = 0;
  float one = 1;
  const ValueId limit = graph.input(kFloat, {});
  const ValueId range =
      graph.node(kRange, {}, {graph.constant(kFloat, {}, &zero), limit, graph.constant(kFloat, {}, &one)});
  const ValueId view = graph.node(kExpandDims, {1, {0}}, {range});
  ValueId x = graph.node(kUnary, {xnn_unary_negate, {}}, {range});
  for (size_t step = 0; step < 20; ++step)
    x = graph.node(kTranspose, {2, {0, 1}}, {graph.node(kBinary, xnn_binary_add, {x, view})});
  const ValueId y = graph.output(x);
  float count = 1000;
  const auto start = [&](Runtime& runtime) {
    WEEBILL_TRY(runtime.create(graph, {.optimizes = false}));
    runtime.bind(limit, &count);
    return run(runtime);
  };
  Runtime runtime;
  ASSERT_SUCCESS(start(runtime));
  EXPECT_EQ(contents(runtime.value(y)).back(), 19 * 999);
  count = 4000;
  EXPECT_TRUE(refused(runtime.invoke(), "memory limit", xnn_status_out_of_memory));
  const size_t allocations = allocation_count();
  count = 900;
  ASSERT_SUCCESS(runtime.invoke());
  EXPECT_EQ(contents(runtime.value(y)).back(), 19 * 899);
  EXPECT_EQ(allocation_count(), allocations);
  fail_each_allocation([&] {
    Runtime another;
    return start(another);
  });
}

TEST(Shapes, MayDependOnData) {
  Builder graph;
  int64_t start = 10;
  int64_t step = -3;
  int64_t pairs[] = {-1, 2};
  const ValueId limit = graph.input(kInt64, {});
  const ValueId range =
      graph.node(kRange, {}, {graph.constant(kInt64, {}, &start), limit, graph.constant(kInt64, {}, &step)}, kInt64);
  const ValueId y = graph.output(graph.node(kReshapeTo, {}, {range, graph.constant(kInt64, {2}, pairs)}, kInt64));
  Runtime runtime;
  ASSERT_SUCCESS(runtime.create(graph, {pool_of(2)}));
  int64_t last = 5;
  runtime.bind(limit, &last);
  ASSERT_SUCCESS(run(runtime));
  EXPECT_EQ(contents<int64_t>(runtime.value(y)), std::vector<int64_t>({10, 7}));
  last = 3;
  EXPECT_TRUE(refused(runtime.invoke(), "node 1 (reshape_to): the shape [3] can't become [?, 2]"));
  last = -2;
  ASSERT_SUCCESS(runtime.invoke());
  EXPECT_EQ(runtime.value(y).shape, Shape({2, 2}));
  last = 10;
  ASSERT_SUCCESS(runtime.invoke());
  EXPECT_EQ(runtime.value(y).shape, Shape({0, 2}));
}

TEST(Shapes, ThatFollowFromShapesAreSettledAtReshape) {
  Builder graph;
  const ValueId model = graph.input(kFloat, {2, 3});
  const ValueId x = graph.input(kFloat, {6});
  const ValueId sizes = graph.node(kShapeOf, {}, {model}, kInt64);
  const ValueId y = graph.output(graph.node(kReshapeTo, {}, {x, sizes}));
  Runtime runtime;
  ASSERT_SUCCESS(runtime.create(graph, {}));
  ASSERT_SUCCESS(runtime.set_shape(model, {3, 1, 2}));
  ASSERT_SUCCESS(runtime.reshape());
  EXPECT_EQ(runtime.value(sizes).timing, Timing::kReshape);
  EXPECT_EQ(runtime.value(y).shape, Shape({3, 1, 2}));

  graph.values[model].has_fixed_rank = true;
  graph.values[model].fixed_axes = 0b11;
  Runtime fixed;
  ASSERT_SUCCESS(fixed.create(graph, {}));
  EXPECT_EQ(fixed.nodes().size(), 1);
  EXPECT_TRUE(refused(fixed.set_shape(model, {3, 2}), "must have the shape [2, 3], not [3, 2]"));
}

TEST(Weights, MayChangeFromRunToRun) {
  Builder graph;
  float image = 3;
  float weight = 2;
  const ValueId filter = graph.input(kFloat, {1, 1, 1, 1});
  const ValueId y = graph.output(
      graph.node(kConvolution, {{}, 0, 1, 1, 1}, {graph.constant(kFloat, {1, 1, 1, 1}, &image), filter, kNoValue}));
  Runtime runtime;
  ASSERT_SUCCESS(runtime.create(graph, {}));
  runtime.bind(filter, &weight);
  ASSERT_SUCCESS(run(runtime));
  weight = 5;
  ASSERT_SUCCESS(runtime.invoke());
  EXPECT_EQ(contents(runtime.value(y)), std::vector<float>({15}));
}

TEST(RankEight, IsTransposedBroadcastSlicedPaddedAndReduced) {
  Builder graph;
  std::vector<float> counts(256);
  std::iota(counts.begin(), counts.end(), 0.0F);
  std::vector<float> factors(16, 2);
  const ValueId x = graph.input(kFloat, {2, 2, 2, 2, 2, 2, 2, 2});
  const ValueId reversed = graph.node(kTranspose, {8, {7, 6, 5, 4, 3, 2, 1, 0}}, {x});
  const ValueId doubled = graph.output(graph.node(
      kBinary, xnn_binary_multiply, {reversed, graph.constant(kFloat, {2, 1, 2, 1, 2, 1, 2, 1}, factors.data())}));
  int64_t starts[] = {1, 1, 1, 1, 1, 1, 1, 0};
  int64_t ends[] = {2, 2, 2, 2, 2, 2, 2, 2};
  const ValueId corner =
      graph.node(kSlice, {}, {doubled, graph.constant(kInt64, {8}, starts), graph.constant(kInt64, {8}, ends)});
  const ValueId padded = graph.node(kPad, {8, 1, {1, 0, 1, 0, 1, 0, 1, 0}, {0, 1, 0, 1, 0, 1, 0, 0}}, {corner});
  const ValueId sums = graph.output(graph.node(kReduce, {{4, {0, 2, 4, 6}}, Reduction::kSum, 0}, {padded}));
  Runtime runtime;
  ASSERT_SUCCESS(runtime.create(graph, {}));
  std::vector<float> all(256);
  std::vector<float> totals(16);
  runtime.bind(x, counts.data());
  runtime.bind(doubled, all.data());
  runtime.bind(sums, totals.data());
  ASSERT_SUCCESS(run(runtime));
  for (size_t index = 0; index < all.size(); ++index) {
    size_t mirrored = 0;
    for (size_t bit = 0; bit < 8; ++bit) mirrored |= (index >> bit & 1) << (7 - bit);
    ASSERT_EQ(all[index], 2 * mirrored);
  }
  std::vector<float> expected(16, 16);
  expected[0] = 15 + 2 * 127;
  expected[1] = 15 + 2 * 255;
  EXPECT_EQ(totals, expected);
}

}  // namespace

}  // namespace weebill::graph
