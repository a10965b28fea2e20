// A GEMM of a fixed type and size of weights: its choice of kernels, and the packing that they read.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/checked_size.h"
#include "operators/gemm/gemm_arguments.h"
#include "operators/gemm/panels.h"

namespace weebill {

/// A packed matrix is up to five arrays with a value for each column, then the panels.
enum class ColumnArray : uint8_t { kInitial, kScales, kOffsets, kSums, kZeroPoints };

struct Gemm {
  const GemmType* type;
  const GemmKernels* kernels;
  size_t matrices;
  /// The depth is taps × channels. Only a convolution has more than one tap.
  size_t channels;
  size_t depth;
  Panels panels;

  /// Whether the tiles read a converted copy of the input, on the stack.
  bool is_staged;

  size_t block_depth;
  /// Of a packed block's scale: BF16 stays as it is, and the others become FP32.
  size_t block_scale_bytes;
  /// Whether each column or block has a zero point of its own, in place of the next.
  bool has_zero_points;
  int32_t weight_zero_point;
  const float* codebook;
  int32_t input_zero_point;
  uint8_t input_flip;
  uint8_t weight_flip;
  OutputStage stage;
  bool epilogue_in_registers;

  size_t array_bytes;
  size_t panels_offset;
  size_t panel_stride;
  /// A multiple of a cache line.
  size_t matrix_bytes;

  /// For `matrices` of `columns` each, whose biases and scales follow one another in `arguments`.
  static Gemm plan(const GemmArguments& arguments, size_t matrices, size_t columns, size_t taps, size_t channels);
  /// The same with panels that the caller has chosen among `kernels`.
  static Gemm plan(const GemmArguments& arguments, const GemmKernels& kernels, const Panels& panels, size_t matrices,
                   size_t taps, size_t channels);

  /// Of all the packed matrices.
  CheckedSize bytes() const;

  /// What the packed bytes depend on besides the arguments, for PackedWeights.
  uint64_t layout() const;

  /// Packs some `panels` of one matrix. Its first column takes the bias and scale numbered `first_column`.
  void pack(const GemmArguments& arguments, const WeightMatrix& weights, size_t first_column, Range some_panels,
            std::byte* packed) const;

  /// Packs all the matrices, which lie side by side in `weights`.
  void pack_groups(const GemmArguments& arguments, const WeightMatrix& weights, std::byte* packed) const;

  /// One column's weights, as they were given, of a type that doesn't convert them.
  void unpack_column(const std::byte* packed, size_t column, float* numbers) const;

  size_t array_offset(ColumnArray array) const { return static_cast<size_t>(array) * array_bytes; }

  /// Where depth `k` of a panel starts.
  size_t weights_offset(size_t panel, size_t k) const;
};

}  // namespace weebill
