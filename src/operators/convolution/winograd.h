#pragma once

#include <cstddef>
#include <cstdint>

#include "microkernels/convolution/winograd.h"
#include "operators/convolution/convolution_shape.h"
#include "operators/gemm/packed_weights.h"
#include "operators/operator.h"

namespace weebill {

/// A dense FP32 3×3 convolution with a stride of 1, in up to a quarter of the multiplications. The output is cut into
/// square tiles. A block of them is transformed, goes through a matrix product for each point, and is transformed back.
///
/// Its rounding errors are relative to the largest values in a tile, and a NaN or an infinity spoils the whole tile.
class Winograd final : public Operator {
 public:
  /// The transforms that pay for outputs of about this size, or NULL if none do.
  static const WinogradTransforms* choose(const ConvolutionShape& shape, size_t height, size_t width);

  Status create(const ConvolutionShape& shape, const GemmArguments& arguments, const WinogradTransforms& transforms);
  /// It grows `scratch` for that many threads, and uses it only during a run.
  Status reshape(size_t batch_size, size_t input_height, size_t input_width, size_t threads, Buffer& scratch);
  /// As for a Convolution.
  void spread_output(size_t stride) { output_stride_ = stride; }
  Status setup(const void* input, void* output);

  bool is_empty() const override { return tiles_ == 0; }
  void run(const Threads& threads) const override;

 private:
  // Sizes in floats. The odd cache line keeps strides off powers of two.
  static constexpr size_t kLine = kCacheLineBytes / sizeof(float);
  size_t channels() const { return shape_.group_input_channels; }
  size_t plane_size(size_t panel) const { return round_up(channels() * panels_.shape(panel).columns, kLine) + kLine; }
  size_t bias_size() const { return round_up(panels_.columns, kLine); }
  size_t panel_offset(size_t panel) const { return bias_size() + panel * transforms_->points() * plane_size(0); }
  size_t input_point_size() const { return round_up(channels(), kLine); }
  size_t input_tile_size() const { return transforms_->points() * input_point_size() + kLine; }
  size_t sum_point_size() const { return round_up(panels_.main->columns, kLine); }
  size_t sum_tile_size() const { return transforms_->points() * sum_point_size() + kLine; }
  size_t slot_size() const { return block_tiles_ * (input_tile_size() + sum_tile_size()); }

  void pack(const GemmArguments& arguments, float* packed) const;
  /// A tile's first output.
  Position corner(size_t tile) const;
  void transform_inputs(Range tiles, float* points) const;
  void multiply(size_t tiles, size_t panel, const float* points, float* sums) const;
  void transform_outputs(Range tiles, size_t panel, const float* sums) const;

  ConvolutionShape shape_{};
  uint32_t flags_ = 0;
  const WinogradTransforms* transforms_ = nullptr;
  Panels panels_{};
  OutputStage stage_{};
  /// The bias, and then for each panel, a plane [input channel][column] for each point.
  PackedWeights weights_;
  Buffer zeros_;

  WindowAxis rows_{};
  WindowAxis columns_{};
  size_t output_stride_ = 0;
  size_t tiles_down_ = 0;
  size_t tiles_across_ = 0;
  size_t tiles_ = 0;
  size_t block_tiles_ = 0;
  size_t slots_ = 0;
  const Buffer* scratch_ = nullptr;

  const float* input_ = nullptr;
  float* output_ = nullptr;
};

}  // namespace weebill
