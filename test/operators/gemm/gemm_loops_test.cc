// A model of a matrix unit, such as SME2's, behind the real loops: its tile's size is known only at run time, it reads
// a packed input, and it works only within its mode.
#include <atomic>
#include <cstring>

#include "operators/convolution/convolution.h"
#include "test/support/gemm_case.h"
#include "test/support/operator.h"
#include "test/support/variants.h"

namespace weebill::test {
namespace {

size_t vector_lanes = 0;
thread_local bool is_in_mode = false;
std::atomic<size_t> broken_promises = 0;

void expect_mode(bool expected) { broken_promises += is_in_mode != expected ? 1 : 0; }

template <bool Enters>
void switch_mode() {
  expect_mode(!Enters);
  is_in_mode = Enters;
}

void copy_rows(const StageJob& job) {
  expect_mode(false);
  for (size_t r = 0; r < job.rows; ++r) {
    std::memcpy(job.target + r * job.target_stride, job.source + r * job.source_stride, job.count * sizeof(float));
  }
}

/// A tile is [k][row].
void transpose_rows(const StageJob& job, size_t tile_rows) {
  expect_mode(false);
  for (size_t r = 0; r < round_up(job.rows, tile_rows); ++r) {
    float* column = at<float>(job.target, round_down(r, tile_rows) * job.target_stride) + r % tile_rows;
    for (size_t k = 0; k < job.count; ++k)
      column[k * tile_rows] = r < job.rows ? at<float>(job.source, r * job.source_stride)[k] : NAN;
  }
}

void multiply_packed(const GemmBlock& block) {
  expect_mode(true);
  const size_t height = vector_lanes;
  const size_t width = 2 * vector_lanes;
  for (size_t row = 0; row < block.rows; ++row) {
    const float* inputs = at<float>(block.inputs[0], round_down(row, height) * block.input_stride) + row % height;
    for (size_t column = 0; column < block.columns; ++column) {
      const float* weights = at<float>(block.weights, column / width * block.panel_stride) + column % width;
      float sums[kMaxTileColumns] = {at<float>(block.initial, row * block.initial_stride)[column]};
      for (size_t k = 0; k < block.depth; ++k) sums[0] += inputs[k * height] * weights[k * width];
      if (block.partial != nullptr) {
        at<float>(block.partial, row * block.partial_stride)[column] = sums[0];
      } else {
        block.epilogue(block, {sums, row, 1, column, 1});
      }
    }
  }
}

GemmKernels matrix_unit() {
  GemmKernels kernels = *families::kF32Gemm.variants.back().table;
  std::ranges::fill(kernels.shapes, TileShape{});
  kernels.shapes[0] = {0, 0, 2, 1, 1, nullptr, {multiply_packed}};
  kernels.stage = copy_rows;
  kernels.size_tile = [](TileShape& shape) {
    shape.max_rows = vector_lanes;
    shape.columns = 2 * vector_lanes;
  };
  kernels.pack_input = transpose_rows;
  kernels.enter_mode = switch_mode<true>;
  kernels.leave_mode = switch_mode<false>;
  return kernels;
}

void check_on_matrix_unit(Random& random, const GemmCase& c) {
  const GemmKernels kernels = matrix_unit();
  const OnlyTable only(kernels);
  GemmType type = gemm_types::kF32;
  type.kernels = only.family();
  Weights w = c.draw_weights(random);
  w.arguments.type = &type;
  Convolution op;
  ASSERT_SUCCESS(op.create(c.shape, w.arguments, nullptr));
  ASSERT_SUCCESS(op.reshape(c.batch, c.height, c.width, nullptr, nullptr));
  const Trial trial = c.draw_trial(random, w);
  ASSERT_SUCCESS(op.setup(trial.input.data(), trial.output.data()));
  op.run(Threads(pool_of(random.pick({1, 3})), true));
  ASSERT_TRUE(c.is_right(w, trial));
}

TEST(GemmLoops, DriveAMatrixUnitOfAnyVectorLength) {
  Random random(1);
  for (const size_t lanes : {size_t{4}, size_t{12}, kMaxPackedTileRows}) {
    vector_lanes = lanes;
    for (size_t round = 0; round < 10; ++round) {
      check_on_matrix_unit(random, GemmCase::draw(random, GemmKind::kConvolution, &gemm_types::kF32));
    }
    check_on_matrix_unit(random, GemmCase::matrix(&gemm_types::kF32, 300, 7, 70));  // Several blocks of rows.
    for (const size_t rows : {1, 35}) {
      check_on_matrix_unit(random, GemmCase::matrix(&gemm_types::kF32, rows, 2100, 9));  // Pieces of the depth.
    }
  }
  EXPECT_EQ(broken_promises, 0U);
  EXPECT_FALSE(is_in_mode);
}

}  // namespace
}  // namespace weebill::test
