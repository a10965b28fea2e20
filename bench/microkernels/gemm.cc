#include "microkernels/gemm/gemm.h"

#include <array>

#include "bench/microkernels/kernels.h"
#include "dispatch/families.h"

namespace weebill::bench {
namespace {

constexpr size_t kDepth = 128;
constexpr size_t kTiles = 4;

/// A few of the tallest tiles over one panel, all in the first-level cache.
void prepare_tiles(const GemmKernels& kernels, const TileShape& shape, Element input, Element weights, Workload& w) {
  const size_t rows = kTiles * shape.max_rows;
  const size_t row_bytes = kDepth * kernels.input_bytes + kCacheLineBytes;
  const std::byte* first_row = at(w.input(input, rows * row_bytes));
  std::array<const std::byte*, kMaxTileRows> inputs{};
  for (size_t r = 0; r < shape.max_rows; ++r) inputs[r] = first_row + r * row_bytes;

  GemmBlock block{};
  block.rows = rows;
  block.columns = shape.columns;
  block.segments = 1;
  block.depth = block.block_depth = kDepth;
  block.input_stride = row_bytes;
  block.weights = at(w.input(weights, 2 * kDepth * shape.columns));
  block.initial = block.column_sums = at(w.scratch(kMaxTileColumns * kSumBytes));
  block.scales = block.offsets = w.input<float>(kMaxTileColumns, 1e-4, 1e-3);
  block.codebook = w.input<float>(16);
  block.output_stride = kMaxTileColumns * sizeof(float);
  block.output = at(w.scratch(rows * block.output_stride));
  block.stage = {-100, 100, 0, 0, UINT32_MAX, 0};
  const EpilogueKernel native = kernels.epilogues[static_cast<size_t>(Epilogue::kNative)];
  block.epilogue_in_registers = native != nullptr;
  block.epilogue = native != nullptr ? native : kernels.epilogues[static_cast<size_t>(Epilogue::kScaledToFloat)];
  block.prefetch.address = bits_as<uintptr_t>(block.weights);

  w.flops = static_cast<double>(2 * rows * kDepth * shape.columns);
  w.run = [=]() mutable {
    block.inputs = inputs.data();
    shape.kernels[shape.max_rows - 1](block);
  };
}

void time_tiles(const Family<GemmKernels>& family, Element input, Element weights) {
  for (const auto& [isa, kernels] : family.variants) {
    for (const TileShape& shape : kernels->shapes) {
      if (shape.columns == 0 || !can_use(isa)) continue;
      const std::string size =
          std::to_string(shape.max_rows) + "x" + std::to_string(shape.columns) + "x" + std::to_string(shape.group);
      time_workload(family.name + ("/" + size + "/") + isa_name(isa),
                    [=, &table = *kernels](Workload& w) { prepare_tiles(table, shape, input, weights, w); });
    }
  }
}

const Kernels kGemmKernels([] {
  time_tiles(families::kF32Gemm, Element::kFloat, Element::kFloat);
  time_tiles(families::kF16Gemm, Element::kFloat, Element::kHalf);
  time_tiles(families::kBf16Gemm, Element::kHalf, Element::kHalf);
  time_tiles(families::kF16ArithmeticGemm, Element::kHalf, Element::kHalf);
  time_tiles(families::kF32Qc8wGemm, Element::kFloat, Element::kInt8);
  time_tiles(families::kF32Qc4wGemm, Element::kFloat, Element::kInt8);
  time_tiles(families::kInt8Gemm, Element::kInt8, Element::kInt8);
  time_tiles(families::kInt4Gemm, Element::kInt8, Element::kInt8);
  time_tiles(families::kInt4BlockGemm, Element::kInt8, Element::kInt8);
  time_tiles(families::kRoundingGemm, Element::kInt8, Element::kInt8);
  time_tiles(families::kF32Bf16Gemm, Element::kFloat, Element::kHalf);
  for (const auto* family : {&families::kF32Qb8wGemm, &families::kF32Qb4wGemm, &families::kF32CodedGemm})
    time_tiles(*family, Element::kFloat, Element::kInt8);
});

}  // namespace
}  // namespace weebill::bench
