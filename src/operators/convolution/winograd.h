#pragma once

#include <cstddef>
#include <cstdint>

#include "microkernels/convolution/winograd.h"
#include "operators/convolution/convolution_shape.h"
#include "operators/gemm/packed_weights.h"
#include "operators/operator.h"

namespace weebill {

/// A dense FP32 3×3 convolution with a stride of 1, in up to a quarter of the multiplications. The output is cut into
/// square tiles. A block of them is transformed, goes through a GEMM for each point, and is transformed back.
///
/// Its rounding errors are relative to the largest values in a tile. The transforms would spread a NaN, an infinity or
/// an overflow over the tile, so such a tile is computed again by direct convolution.
class Winograd final : public Operator {
 public:
  /// The transforms that pay for outputs of about this size, or NULL if none do.
  static const WinogradTransforms* choose(const ConvolutionShape& shape, size_t height, size_t width);

  Status create(const ConvolutionShape& shape, const GemmArguments& arguments, const WinogradTransforms& transforms);
  /// It grows `scratch` for that many threads, and uses it only during a run.
  Status reshape(size_t batch_size, size_t input_height, size_t input_width, size_t threads, Buffer& scratch);
  /// As for a Convolution.
  void spread_output(size_t stride);
  Status setup(const void* input, void* output);

  bool is_empty() const override { return tiles_ == 0; }
  void run(const Threads& threads) const override;

 private:
  // Sizes in floats. The odd cache line keeps strides off powers of two.
  static constexpr size_t kLine = kCacheLineBytes / sizeof(float);
  const Panels& panels() const { return direct_.panels; }
  size_t channels() const { return shape_.group_input_channels; }
  size_t plane_size(size_t panel) const { return round_up(channels() * panels().shape(panel).columns, kLine) + kLine; }
  size_t panel_offset(size_t panel) const { return panel * transforms_->points() * plane_size(0); }
  size_t input_point_size() const { return round_up(channels(), kLine); }
  size_t input_tile_size() const { return transforms_->points() * input_point_size() + kLine; }
  size_t sum_point_size() const { return round_up(panels().main.columns, kLine); }
  size_t sum_tile_size() const { return transforms_->points() * sum_point_size() + kLine; }
  size_t slot_size() const { return block_tiles_ * (input_tile_size() + sum_tile_size()); }

  void pack(const GemmArguments& arguments, std::byte* packed) const;
  /// A tile's first output.
  Position corner(size_t tile) const;
  void transform_inputs(Range tiles, float* points) const;
  void multiply_points(size_t tiles, size_t panel, const float* points, float* sums) const;
  void transform_outputs(Range tiles, size_t panel, const float* sums) const;
  void convolve_directly(const Position& first, size_t panel) const;

  ConvolutionShape shape_{};
  uint32_t flags_ = 0;
  const WinogradTransforms* transforms_ = nullptr;
  /// The direct convolution, whose panels and bias the transformed weights share.
  Gemm direct_{};
  /// Those of `direct_`, and then for each panel, a plane [input channel][column] for each point.
  PackedWeights weights_;
  Buffer zeros_;

  GemmOperands operands_{};
  size_t tiles_down_ = 0;
  size_t tiles_across_ = 0;
  size_t tiles_ = 0;
  size_t block_tiles_ = 0;
  size_t slots_ = 0;
  const Buffer* scratch_ = nullptr;
};

}  // namespace weebill
