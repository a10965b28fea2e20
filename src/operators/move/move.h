// The operators that are one strided move. Each turns its arguments into axes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "operators/move/strided_move.h"

namespace weebill {

class Copy final : public StridedMove {
 public:
  [[nodiscard]] Status reshape(size_t batch_size, size_t channels, size_t input_stride, size_t output_stride);
};

class Transpose final : public StridedMove {
 public:
  [[nodiscard]] Status reshape(size_t num_dims, const size_t* input_shape, const size_t* output_perm);
};

class Slice final : public StridedMove {
 public:
  /// A size of 0 takes the rest of its axis.
  [[nodiscard]] Status reshape(size_t num_dims, const size_t* input_shape, const size_t* offsets, const size_t* sizes);
};

class ChannelShuffle final : public StridedMove {
 public:
  [[nodiscard]] Status create(size_t element_bytes, size_t groups, size_t group_channels, size_t input_stride,
                              size_t output_stride);
  [[nodiscard]] Status reshape(size_t batch_size);

 private:
  size_t groups_ = 0;
  size_t group_channels_ = 0;
  size_t input_stride_ = 0;
  size_t output_stride_ = 0;
};

/// Trades square blocks of pixels for channels. The deep side's channels are ordered [block row, block column,
/// channel].
class BlockMove final : public StridedMove {
 public:
  enum class Direction : uint8_t { kDepthToSpace, kNchwDepthToSpace, kSpaceToDepth };

  [[nodiscard]] Status create(size_t element_bytes, Direction direction, uint32_t block_size);
  [[nodiscard]] Status reshape(size_t batch_size, size_t height, size_t width, size_t channels, size_t* height_out,
                               size_t* width_out, size_t* channels_out);

 private:
  Direction direction_ = Direction::kDepthToSpace;
  size_t block_ = 0;
};

}  // namespace weebill
