#include <numeric>

#include "graph/passes/passes.h"
#include "graph/primitives/concatenate.h"
#include "graph/primitives/matrix_multiply.h"
#include "graph/primitives/pad.h"
#include "graph/primitives/pooling.h"
#include "graph/primitives/reduce.h"
#include "graph/primitives/reshape.h"
#include "test/support/sketch.h"

namespace weebill::test {
namespace {

using graph::ReshapeAttributes;

/// Adds random steps to a sketch. A step may not suit `shape`, which its input has as it is first fed.
class Grower {
 public:
  Grower(Sketch& sketch, Random& random) : sketch_(sketch), random_(random) {}

  Wire grow(Wire x, const Shape& shape, Wire other) {
    const auto axis = static_cast<int64_t>(random_.between(0, 2 * shape.rank) - shape.rank);
    switch (random_.between(0, 9)) {
      case 0:
        return shape.rank == 0 ? x : permute(x, shape.rank);
      case 1:
        return reshape_randomly(x, shape);
      case 2:
        return view(x, axis);
      case 3:
        return clamp(x, random_.pick({-INFINITY, 0.0F}), random_.pick({2.0F, INFINITY}));
      case 4: {
        const auto operation = random_.pick({graph::Reduction::kMean, graph::Reduction::kMaximum});
        return sketch_.add(graph::kReduce, {{1, {axis}}, operation, random_.pick<uint16_t>({0, 1})}, {x});
      }
      case 5:
        return random_.one_in(2) ? sketch_.add(graph::kConcatenate, {axis}, {x, other}) : combine(x, other);
      case 6:
        return combine(x, operand_for(shape));
      case 7:
        return shape.from_end(0) == 0 ? x : combine_after(fully_connect(x, shape.from_end(0)), {3});
      default:
        if (shape.rank != 4 || shape[1] == 0) return x;
        return transpose(slide(x, shape[1]), {0, 3, 1, 2});
    }
  }

 private:
  Wire permute(Wire x, size_t rank) {
    std::vector<size_t> order(rank);
    std::iota(order.begin(), order.end(), 0);
    for (size_t axis = 1; axis < rank; ++axis) std::swap(order[axis], order[random_.between(0, axis)]);
    return transpose(x, order);
  }

  Wire reshape_randomly(Wire x, const Shape& shape) {
    std::vector<int64_t> sizes(random_.between(0, shape.rank));
    for (size_t axis = 0; axis < sizes.size(); ++axis)
      sizes[axis] = random_.pick({ReshapeAttributes::size_of_axis(axis), static_cast<int64_t>(shape[axis])});
    if (random_.one_in(3)) sizes.push_back(random_.integer(1, 2));
    if (sizes.size() < shape.rank || random_.one_in(2)) sizes.push_back(ReshapeAttributes::kRest);
    return reshape(x, sizes);
  }

  Wire view(Wire x, int64_t axis) {
    if (random_.one_in(4)) return sketch_.add(graph::kFlatten, {1, {axis}}, {x});
    if (random_.one_in(3)) return sketch_.add(graph::kExpandDims, {1, {axis}}, {x});
    return sketch_.add(graph::kSqueeze, {random_.between(0, 1), {axis}}, {x});
  }

  /// It may add an axis, or lengthen one.
  Wire operand_for(const Shape& shape) {
    Shape sizes;
    for (size_t depth = random_.between(0, shape.rank + 1); depth-- > 0;)
      sizes.push(random_.pick<size_t>({1, 1, shape.from_end(depth), 3}));
    return sketch_.constant(sizes);
  }

  Wire combine(Wire a, Wire b) {
    const auto operation = random_.pick({xnn_binary_add, xnn_binary_subtract, xnn_binary_multiply, xnn_binary_maximum});
    return random_.one_in(2) ? binary(operation, a, b) : binary(operation, b, a);
  }
  Wire combine_after(Wire x, const Shape& shape) { return combine(x, operand_for(shape)); }

  Wire fully_connect(Wire x, size_t depth) {
    return sketch_.add(graph::kFullyConnected, {}, {x, sketch_.constant({3, depth}), {}});
  }

  /// From NCHW to NHWC.
  Wire slide(Wire x, size_t channels) {
    graph::PadAttributes pad{4, random_.pick({0.0F, 0.0F, -INFINITY}), {}, {}};
    for (size_t* amount : {pad.before + 2, pad.before + 3, pad.after + 2}) *amount = random_.between(0, 2);
    const bool is_padded = random_.one_in(2);
    const Wire image = transpose(is_padded ? sketch_.add(graph::kPad, pad, {x}) : x, {0, 2, 3, 1});
    const auto size = static_cast<uint32_t>(random_.between(1, 2));
    if (pad.value == 0) return convolve(image, {3, size, size, channels});
    return sketch_.add(graph::kMaxPooling, {{.height = size, .width = size}, 0}, {image});
  }

  Sketch& sketch_;
  Random& random_;
};

TEST(OptimizeModel, KeepsWhatRandomGraphsGiveOnAnySizesAndNumbers) {
  constexpr size_t kSeeds = 200;
  size_t resized_runs = 0;
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Sketch sketch(graph::optimize_model);
    sketch.tolerance = 1e-3;
    Shape declared;
    for (size_t axis = 0; axis < 4; ++axis) declared.push(random.pick<size_t>({kUnknown, kUnknown, 1, 2, 4}));
    const Wire x = sketch.input(random.one_in(5) ? PartialShape::unranked() : declared);
    const auto feed = [&](std::initializer_list<size_t> free_sizes, const Sketch::Numbers& numbers) {
      Shape shape = declared;
      for (size_t& size : std::span(shape.sizes, shape.rank)) size = size == kUnknown ? random.pick(free_sizes) : size;
      sketch.feed(x, shape, numbers);
      return shape;
    };
    Shape shape = feed({1, 2, 3}, {});
    std::vector wires{x};
    while (wires.size() < 8) {
      const Wire y = Grower(sketch, random).grow(wires.back(), shape, wires[random.between(0, wires.size() - 1)]);
      const std::optional<Shape> found = sketch.shape_of(y);
      if (y.id == wires.back().id || !found || found->rank > 5) continue;
      wires.push_back(y);
      shape = *found;
    }
    std::vector outputs{wires.back()};
    if (random.one_in(3)) outputs.push_back(wires[random.between(1, wires.size() - 2)]);
    sketch.after_pass(outputs);
    for (size_t run = 0; run < 4; ++run) {
      feed({0, 1, 2, 3}, run == 0 ? special_numbers() : Sketch::Numbers());
      if (!sketch.shape_of(wires.back())) continue;
      sketch.after_pass(outputs);
      ++resized_runs;
    }
  }
  EXPECT_GT(resized_runs, kSeeds);
}

}  // namespace
}  // namespace weebill::test
