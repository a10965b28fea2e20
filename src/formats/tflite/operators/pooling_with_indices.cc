// MediaPipe's pooling and unpooling. An index is a float, which counts a window's taps row by row.
#include <cfloat>

#include "builder/windows.h"
#include "formats/tflite/call.h"

namespace weebill::formats::tflite {
namespace {

/// The options begin with the padding, where 1 is SAME, then the strides and the window, each across and then down.
Sliding sliding_of(const Call& c) {
  constexpr int64_t kMostTaps = 256;
  Sliding sliding{{{c.custom_integer(4), c.custom_integer(2)}, {c.custom_integer(3), c.custom_integer(1)}},
                  c.custom_integer(0) == 1 ? Sliding::Same::kMoreAfter : Sliding::Same::kNo};
  sliding.validate();
  if (sliding.axes[0].taps * sliding.axes[1].taps > kMostTaps)
    unsupported("its window is past the limit of ", kMostTaps, " taps");
  return sliding;
}

/// 1 for a positive number, and otherwise 0. Unlike a comparison, it has vector kernels.
Tensor is_positive(Tensor x) { return clamp(unary(xnn_unary_sign, x), {.min = 0}); }

Results pool_with_indices(Call& c) {
  const Sliding sliding = sliding_of(c);
  const auto windows = [&](Tensor x, int64_t axis) {
    const Sliding::Axis& window = sliding.axes[axis - 1];
    const Tensor taps =
        gather_windows(x, axis, c.builder.list({window.taps}), window, sliding.same, Operand(-FLT_MAX).beside(x));
    Tensors parts = split(taps, axis, window.taps);
    for (Tensor& part : parts) part = squeeze(part, {axis});
    return parts;
  };
  Tensor best;
  Tensor indices;
  double index = 0;
  for (const Tensor row : windows(ensure_rank(c[0], 4), 1)) {
    for (const Tensor tap : windows(row, 2)) {
      indices = best ? maximum(indices, is_positive(tap - best) * index) : filled(shape_of(tap), 0, tap.element());
      best = best ? maximum(best, tap) : tap;
      ++index;
    }
  }
  // The tenth keeps a cast to an integer from rounding it down.
  return Tensors{activate(static_cast<schema::Activation>(c.custom_integer(5)), best), indices + 0.1};
}

Results unpool(Call& c) {
  const Sliding sliding = sliding_of(c);
  const Sliding::Axis& down = sliding.axes[0];
  const Sliding::Axis& across = sliding.axes[1];
  if (down.taps != down.stride || across.taps != across.stride) unsupported("its strides are not its window's size");
  const Tensor x = ensure_rank(c[0], 4);
  const Tensor indices = unary(xnn_unary_floor, ensure_shape(c[1], shape_of(x)));
  const Tensor taps = cast(reshape(count_to(c.builder.list({down.taps * across.taps})), {down.taps, 1, across.taps, 1}),
                           indices.element());
  return flatten(where(equal(expand_dims(indices, {2, 4}), taps), expand_dims(x, {2, 4}), 0), {1, 3, 5});
}

}  // namespace

Translations custom_pooling_operators() {
  static constexpr Translation kRows[] = {
      {"MaxPoolingWithArgmax2D", {1, 1}, pool_with_indices},
      {"MaxUnpooling2D", {1, 1}, unpool},
  };
  return kRows;
}

}  // namespace weebill::formats::tflite
