#include "graph/passes/passes.h"
#include "graph/primitives/matrix_multiply.h"
#include "graph/primitives/softmax.h"
#include "test/support/sketch.h"

namespace weebill::test {
namespace {

Wire matmul(Wire a, Wire b, bool transposes_b = false) {
  return a.sketch->add(graph::kMatrixMultiply, {transposes_b}, {a, b});
}
Wire softmax(Wire x) { return x.sketch->add(graph::kSoftmax, {}, {x}); }

class DotProductAttention : public testing::Test {
 protected:
  DotProductAttention() {
    sketch.tolerance = 1e-4;
    feed({2, 3, 5, 8}, {2, 3, 8, 7}, {2, 3, 7, 4}, {2, 1, 1, 7});
  }

  void feed(const Shape& of_query, const Shape& of_key, const Shape& of_value, const Shape& of_mask) {
    sketch.feed(query, of_query);
    sketch.feed(key, of_key);
    sketch.feed(value, of_value);
    sketch.feed(mask, of_mask);
  }
  Wire attend(Wire logits) const { return matmul(softmax(logits), value); }

  Sketch sketch{graph::recognize_patterns};
  Wire query = sketch.input(Shape::unknown(4));
  Wire key = sketch.input(Shape::unknown(4));
  Wire value = sketch.input(Shape::unknown(4));
  Wire mask = sketch.input(Shape::unknown(4));
};

TEST_F(DotProductAttention, IsFoundWhereverItScales) {
  for (const Wire logits : {matmul(query, key), matmul(query, key) / 2.8, matmul(query * 0.3, key),
                            matmul(0.6 * query, key * 0.6), matmul(query, key) * -0.5})
    for (const Wire y : {attend(logits), attend(logits + mask), attend(mask + logits)})
      EXPECT_EQ(sketch.after_pass(y), "attention");
  EXPECT_EQ(sketch.after_pass(attend(matmul(query, key) + (1 - mask))), "binary, attention");
}

TEST_F(DotProductAttention, TakesEveryShapeThatItsPiecesDo) {
  const Wire y = attend(matmul(query, key) * 0.25 + mask);
  const Shape cases[][4] = {
      {{1, 2, 4, 8}, {1, 2, 8, 5}, {1, 2, 5, 3}, {1, 1, 4, 1}},  // A mask of one column.
      {{1, 1, 1, 8}, {1, 1, 8, 1}, {1, 1, 5, 3}, {2, 3, 4, 5}},  // One that enlarges the logits on every axis.
      {{1, 2, 4, 8}, {1, 2, 8, 0}, {1, 2, 0, 3}, {1, 1, 4, 0}},  // No keys.
      {{1, 2, 4, 8}, {1, 2, 8, 1}, {1, 2, 0, 3}, {1, 1, 4, 0}},  // A mask that leaves none.
      {{1, 2, 4, 0}, {1, 2, 0, 5}, {1, 2, 5, 3}, {1, 1, 4, 5}},  // No channels.
      {{1, 2, 0, 8}, {1, 2, 8, 5}, {1, 2, 5, 3}, {1, 1, 1, 5}},  // No queries.
      {{2, 3, 4, 8}, {2, 1, 8, 5}, {2, 1, 5, 3}, {2, 1, 4, 5}},  // Heads that share their keys.
      {{2, 3, 4, 8}, {1, 1, 8, 5}, {2, 1, 5, 3}, {1, 1, 1, 5}},
      {{2, 1, 4, 8}, {1, 3, 8, 5}, {1, 1, 5, 3}, {1, 3, 4, 5}},
      {{1, 1, 4, 8}, {1, 1, 8, 5}, {2, 3, 5, 3}, {1, 1, 4, 5}},
  };
  for (const auto& shapes : cases) {
    feed(shapes[0], shapes[1], shapes[2], shapes[3]);
    EXPECT_EQ(sketch.after_pass(y), "attention");
  }
  feed({1, 2, 4, 8}, {1, 2, 8, 5}, {1, 2, 1, 3}, {1, 1, 4, 5});
  EXPECT_TRUE(sketch.refuses(y));
}

TEST_F(DotProductAttention, KeepsWhatSpecialNumbersInAMaskDo) {
  const Wire y = attend(matmul(query, key) + mask);
  for (const size_t columns : {2, 1}) {
    feed({1, 1, 6, 8}, {1, 1, 8, 2}, {1, 1, 2, 3}, {});
    sketch.feed(mask, {1, 1, 6, columns},
                {0, -INFINITY, -INFINITY, -INFINITY, NAN, 0, INFINITY, 0, INFINITY, INFINITY, -1e30, 0});
    EXPECT_EQ(sketch.after_pass(y), "attention");
  }
}

TEST_F(DotProductAttention, IsNotFoundInNearMisses) {
  feed({1, 1, 4, 4}, {1, 1, 4, 4}, {1, 1, 4, 4}, {1, 1, 4, 4});
  const Wire logits = matmul(query, key);
  for (const Wire y : {attend(logits - mask), attend(logits * mask), attend((logits + mask) * 2), attend(2 / logits),
                       attend(logits * 0), attend(matmul(query, key, true)), matmul(softmax(logits), value, true),
                       matmul(value, softmax(logits)), matmul(softmax(logits), sketch.input({4})),
                       attend(matmul(sketch.input(PartialShape::unranked()), key))})
    EXPECT_FALSE(sketch.gives("attention", y));
  const Wire weights = softmax(logits);
  EXPECT_EQ(sketch.after_pass({matmul(weights, value), weights}), "matrix_multiply, softmax, matrix_multiply");
}

}  // namespace
}  // namespace weebill::test
