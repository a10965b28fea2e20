#include "operators/gemm/fully_connected.h"
#include "test/support/gemm_case.h"
#include "test/support/operator.h"
#include "test/support/variants.h"

namespace weebill::test {
namespace {

/// Checks tiles of every height, and one row more, on a matrix of one size.
void check_heights(Random& random, const GemmType& type, const TileShape& shape, size_t depth, size_t columns) {
  GemmCase c = GemmCase::matrix(&type, 1, depth, columns);
  c.shape.output_stride += random.pick({0, 1});
  if (type.scales != WeightScales::kPerBlock && random.one_in(4)) c.flags = XNN_FLAG_TRANSPOSE_WEIGHTS;
  const Weights w = c.draw_weights(random);
  FullyConnected op;
  ASSERT_SUCCESS(op.create({depth, columns, depth, c.shape.output_stride}, w.arguments));
  for (c.batch = 1; c.batch <= shape.max_rows + 1U; ++c.batch) {
    const Trial trial = c.draw_trial(random, w);
    ASSERT_SUCCESS(op.reshape(c.batch));
    ASSERT_SUCCESS(op.setup(trial.input.data(), trial.output.data(), trial.quantization.data()));
    op.run(Threads(nullptr));
    ASSERT_TRUE(c.is_right(w, trial));
  }
}

/// The operator packs for the tile, and has no other to choose.
void check_tile(Random& random, GemmType type, GemmKernels kernels, const TileShape& shape) {
  SCOPED_TRACE(testing::Message() << +shape.max_rows << " rows of " << +shape.columns << " in groups of "
                                  << +shape.group);
  std::ranges::fill(kernels.shapes, TileShape{});
  kernels.shapes[0] = shape;
  const Family<GemmKernels>::Variant only{Isa::kScalar, &kernels};
  const Family<GemmKernels> family{"", {&only, 1}};
  type.kernels = &family;
  const size_t unit = type.scales == WeightScales::kPerBlock ? 32 : type.is_staged() ? 1 : shape.group;
  const size_t depths = unit == 32 ? 3 : 2 * shape.step + 3;
  for (size_t i = 0; i < std::max<size_t>(shape.columns, depths) && !testing::Test::HasFailure(); ++i) {
    check_heights(random, type, shape, unit * (1 + i % depths), 1 + i % shape.columns + shape.columns * (i % 2));
  }
  check_heights(random, type, shape, round_up(77, unit), 2 * shape.columns);
}

TEST(GemmKernels, MatchPlainLoopsOnEveryTileAndRemainder) {
  Random random(1);
  for (const GemmType* type : types_of(GemmKind::kFullyConnected)) {
    for_each_variant(*type->kernels, [&](const GemmKernels& kernels) {
      for (const TileShape& shape : kernels.shapes) {
        if (shape.columns != 0) check_tile(random, *type, kernels, shape);
      }
    });
  }
}

}  // namespace
}  // namespace weebill::test
