// The transforms of Winograd's F(m×m, 3×3), which makes m×m outputs of a 3×3 convolution from (m + 2)² products:
//
//   outputs = Aᵀ [Σ over input channels of (G filter Gᵀ) ⊙ (Bᵀ inputs B)] A
//
// Each of the (m + 2)² elements is a point. Squares of points, taps and pixels are listed row by row.
#pragma once

#include <cstddef>

#include "microkernels/output_stage.h"

namespace weebill {

inline constexpr size_t kMaxWinogradPoints = 36;

struct WinogradTransforms {
  /// m.
  size_t outputs;
  /// Turns the first 9 of the planes, one for each tap, into one for each point. They are `count` long.
  void (*filter)(size_t count, float* planes, size_t plane_stride);
  /// From (m + 2)² pixels to as many points, `point_stride` elements apart.
  void (*input)(size_t channels, const float* const* pixels, float* points, size_t point_stride);
  /// From the points to m² pixels, with the bias added and the clamp applied. Returns false if a pixel was a NaN
  /// or infinite before those, and may if they are near FP32's limit.
  bool (*output)(size_t channels, const float* points, size_t point_stride, const float* bias, const OutputStage& stage,
                 float* const* pixels);

  size_t inputs() const { return outputs + 2; }
  size_t points() const { return inputs() * inputs(); }
};

struct WinogradKernels {
  /// For m of 2 and of 4.
  WinogradTransforms small;
  WinogradTransforms large;
};

}  // namespace weebill
