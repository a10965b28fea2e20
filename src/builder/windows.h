// Convolution and pooling in one to three dimensions, written with the two-dimensional ops.
#pragma once

#include <cstdint>

#include "builder/expressions.h"

namespace weebill::builder {

/// How a window slides over one to three axes.
struct Sliding {
  /// SAME padding puts an odd element at one end or the other.
  enum class Same : uint8_t { kNo, kMoreAfter, kMoreBefore };

  struct Axis {
    int64_t taps = 1;
    int64_t stride = 1;
    int64_t dilation = 1;
    int64_t before = 0;
    int64_t after = 0;

    int64_t reach() const { return (taps - 1) * dilation + 1; }
  };

  std::vector<Axis> axes;
  Same same = Same::kNo;

  /// Refuses numbers that make no sense. After it, no arithmetic on them overflows.
  void validate() const;
  /// Turns SAME into amounts, wherever the sizes of `x` tell them.
  void settle(Tensor x);
};

Tensor to_channels_last(Tensor x, size_t rank);
Tensor to_channels_first(Tensor x, size_t rank);

// These take and give channels-last tensors. A filter is [outputs, taps on each axis, inputs of a group].

/// A quantized filter of up to two axes has an FP32 input quantized as a whole, as ONNX's DynamicQuantizeLinear does.
Tensor convolve(Tensor x, Tensor filter, Tensor bias, Sliding sliding, int64_t groups);
/// The filter is [1, height, width, outputs].
Tensor convolve_depthwise(Tensor x, Tensor filter, Tensor bias, Sliding sliding);
/// The padding is cropped from the output, and where it is negative, added to it. SAME has no effect.
Tensor deconvolve(Tensor x, Tensor filter, Tensor bias, Sliding sliding, int64_t groups);

// The same on channels-first tensors. A filter is [outputs, inputs of a group, taps on each axis], or for a
// deconvolution [inputs, outputs of a group, taps on each axis].

Tensor convolve_channels_first(Tensor x, Tensor filter, Tensor bias, const Sliding& sliding, int64_t groups);
Tensor deconvolve_channels_first(Tensor x, Tensor filter, Tensor bias, const Sliding& sliding, int64_t groups);
/// These two are for a filter whose sizes only a reshape will tell, or which is in FP64. They ignore the `taps` of
/// `sliding`, and are slower: they gather every window. Nothing is cropped.
Tensor convolve_by_gathering(Tensor x, Tensor filter, const Sliding& sliding, int64_t groups);
Tensor deconvolve_by_gathering(Tensor x, Tensor filter, Sliding sliding, int64_t groups);
/// Makes two axes of the one at `place`, after its padding: the taps, and the places of the window.
Tensor gather_windows(Tensor x, int64_t place, Tensor taps, const Sliding::Axis& axis, Sliding::Same same = {},
                      Tensor padding = {});
/// How many elements a window of `taps` spans.
Tensor reach_of(Tensor taps, const Sliding::Axis& axis);

enum class Pooling : uint8_t { kMaximum, kAverage, kAverageWithPadding, kSum };

/// If it `rounds_up`, a last window may hang over the padding, provided that it starts before the padding does.
Tensor pool(Pooling kind, Tensor x, Sliding sliding, bool rounds_up = false);

}  // namespace weebill::builder
