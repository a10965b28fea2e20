// The general matrix multiplication (GEMM) behind convolution, fully connected and their kin:
//
//   output[row][column] = epilogue(initial[column] + Σ input[row][k] × weights[k][column])
//
// Each sum runs in order of k, whatever the tile's height, so its bits don't depend on how rows are shared out.
#pragma once

#include <xnnpack.h>

#include <cstddef>
#include <cstdint>

#include "microkernels/move/move.h"
#include "microkernels/output_stage.h"
#include "microkernels/prefetch.h"

namespace weebill {

inline constexpr size_t kMaxTileRows = 8;
/// A tile that reads a packed input needs no pointer for each row, and may be taller.
inline constexpr size_t kMaxPackedTileRows = 32;
inline constexpr size_t kMaxTileColumns = 64;
inline constexpr size_t kMaxTileShapes = 8;

/// Sums, and the values that go with each column, are FP32 or int32.
inline constexpr size_t kSumBytes = 4;

struct GemmBlock;

/// The sums of one tile, in rows of kMaxTileColumns, and where the tile lies in its block.
struct TileSums {
  const void* sums;
  size_t row;
  size_t rows;
  size_t column;
  size_t columns;
};

using EpilogueKernel = void (*)(const GemmBlock& block, const TileSums& tile);

/// What makes outputs of the sums.
enum class Epilogue : uint8_t {
  /// Floating-point sums are clamped and stored in the weights' type. Integer sums are requantized to bytes.
  kNative,
  /// clamp((sum − row's zero point × column's sum) × row's scale × column's scale + column's offset)
  kScaledToFloat,
  kScaledToHalf,
  /// sum − row's zero point × column's sum, as an INT32 that wraps round.
  kExact,
};

inline constexpr size_t kEpilogues = 4;

/// What follows a staged row for each block of it, if the row was rounded to bytes a block at a time.
struct RoundedBlock {
  /// −kNibbleMiddle × Σ bytes
  int32_t correction;
  float scale;
  /// scale × Σ bytes
  float sum;
};

/// The zero point that such a row's correction takes off the weights.
inline constexpr int32_t kNibbleMiddle = 8;

/// A grid of tiles of one shape. Strides are in bytes.
struct GemmBlock {
  /// A multiple of the tile's height, unless the input is packed.
  size_t rows;
  /// Only the last panel may be ragged.
  size_t columns;

  /// An input row is `segments` runs of `depth` elements. In the first tile, segment s of row r starts at
  /// inputs[s × kMaxTileRows + r]. Each later tile lies its height × `input_stride` further on. A matrix has one
  /// segment, a convolution one per tap, and a first layer one per row of its window. A packed input is one
  /// segment, whose first tile starts at inputs[0].
  const std::byte* const* inputs;
  size_t segments;
  size_t depth;
  size_t input_stride;

  /// Panels as gemm_packing.h lays them out.
  const std::byte* weights;
  size_t panel_stride;
  /// For blockwise weights. A row of integers is then followed by an int32 correction or a RoundedBlock per block.
  size_t block_depth;
  /// Whether their scales are FP32, not BF16, and whether zero points follow them.
  bool has_float_scales;
  bool has_zero_points;
  /// For integer weights with floating-point inputs.
  float weight_zero_point;
  /// For nibbles that stand for any 16 numbers.
  const float* codebook;

  /// What the sums start from: the bias with a stride of 0, or the partial sums of the depth so far.
  const std::byte* initial;
  size_t initial_stride;
  /// If not NULL, added to each row's integer sums: −(the weights' zero point) × Σ input, modulo 2^32.
  const uint32_t* corrections;
  /// If not NULL, a zero point for each column, by which `corrections` have yet to be multiplied.
  const uint32_t* column_zero_points;
  /// If not NULL, the sums go here, with no epilogue.
  std::byte* partial;
  size_t partial_stride;

  std::byte* output;
  size_t output_stride;
  OutputStage stage;
  EpilogueKernel epilogue;
  /// Whether `epilogue` is the native one and no scaled sum can pass 2^31, so that a tile may apply it in its
  /// registers.
  bool epilogue_in_registers;
  /// One for each row of a dynamically quantized input, or NULL.
  const xnn_quantization_params* quantization;
  // One per column. Like `initial` and `partial`, they can be read to the end of a tile of any width.
  const float* scales;
  const float* offsets;
  const std::byte* column_sums;

  Prefetch prefetch;
};

using GemmKernel = void (*)(const GemmBlock& block);

/// A panel's width and layout, and the kernels that read it.
struct TileShape {
  uint8_t columns;
  uint8_t max_rows;
  /// How many vectors of sums a row takes.
  uint8_t vectors;
  /// How many consecutive weights of a column lie together.
  uint8_t group;
  /// The depth that the inner loop takes each time round. Panels, and staged integer rows, are padded to it.
  uint8_t step;
  /// Transposes groups of weights, for the packer, if they fill a piece each way. It may be NULL.
  MoveKernel transpose;
  /// Indexed by the tile's height − 1. For a packed input there is only the first, which takes any rows.
  GemmKernel kernels[kMaxTileRows];
};

/// Rows of `count` elements, to be converted to the form that the tiles read.
struct StageJob {
  const std::byte* source;
  size_t source_stride;
  std::byte* target;
  size_t target_stride;
  size_t rows;
  size_t count;
  /// XORed into 8-bit inputs, to move them between signed and unsigned.
  uint8_t flip;
  /// For kernels that round FP32 inputs a block at a time. It divides `count`, and is a multiple of 16.
  size_t block_depth = 0;
};

struct GemmKernels {
  /// Unused places at the end are zero.
  TileShape shapes[kMaxTileShapes];
  EpilogueKernel epilogues[kEpilogues];

  /// The size of an input element as the tiles read it, and whether integers are then unsigned.
  uint8_t input_bytes;
  bool input_is_unsigned;
  void (*stage)(const StageJob& job);
  /// The sum of `count` staged integers.
  int32_t (*sum_row)(const std::byte* row, size_t count);

  // The rest is for matrix units such as SME2's. Each may be NULL.

  /// Fills in a shape's columns, rows and vectors, where they follow from this CPU's vector length.
  void (*size_tile)(TileShape& shape) = nullptr;
  /// Rearranges staged rows into tiles of `tile_rows`, in a layout of its own. Each takes tile_rows × `target_stride`
  /// bytes, a ragged last one too. The table must have a stage(), even for FP32, and shapes of one height and step.
  void (*pack_input)(const StageJob& job, size_t tile_rows) = nullptr;
  /// Called on a thread before and after a run of tiles. No other kernel is called in between, but by a tile.
  void (*enter_mode)() = nullptr;
  void (*leave_mode)() = nullptr;

  constexpr EpilogueKernel& epilogue(Epilogue which) { return epilogues[static_cast<size_t>(which)]; }

  /// Whether its tiles may be called as they are listed, on rows that lie anywhere.
  bool is_plain() const { return size_tile == nullptr && pack_input == nullptr && enter_mode == nullptr; }
};

}  // namespace weebill
