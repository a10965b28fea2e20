#include "operators/image/resize.h"

#include <algorithm>
#include <cmath>

#include "dispatch/families.h"
#include "operators/split_range.h"
#include "operators/validation.h"

namespace weebill {
namespace {

/// Coordinates are computed in FP32, as the frameworks do, and from here on it skips integers.
constexpr size_t kLengthLimit = size_t{1} << 24;
constexpr size_t kElementsPerCycle = 4;

Status require_length(const char* name, size_t length) {
  WEEBILL_TRY(require_nonzero(name, length));
  if (length < kLengthLimit) return kSuccess;
  return fail(xnn_status_unsupported_parameter, "%s is %zu, and must be below %zu", name, length, kLengthLimit);
}

void place_taps(size_t input, size_t output, uint32_t flags, ResizeTap* taps) {
  const size_t shortening = (flags & XNN_FLAG_ALIGN_CORNERS) != 0 && output != 1 ? 1 : 0;
  const float scale = static_cast<float>(input - shortening) / static_cast<float>(output - shortening);
  const bool aligns_centres = (flags & (XNN_FLAG_ALIGN_CORNERS | XNN_FLAG_TENSORFLOW_LEGACY_MODE)) == 0;
  const float offset = aligns_centres ? 0.5F * scale - 0.5F : 0;
  for (size_t index = 0; index < output; ++index) {
    const float position = std::clamp(static_cast<float>(index) * scale + offset, 0.0F, static_cast<float>(input - 1));
    const auto first = static_cast<uint32_t>(position);
    const float weight = position - static_cast<float>(first);
    // A weight of 0 would let a NaN or an infinity next door in. Half and half of the same pixel is that pixel.
    const float share = weight == 0 ? 0.5F : weight;
    taps[index] = {first, weight == 0 ? first : first + 1, share,
                   static_cast<int32_t>(std::lrint(share * (1 << kResizeWeightBits)))};
  }
}

}  // namespace

Status ResizeBilinear::create(ResizeType type, size_t output_height, size_t output_width, uint32_t flags) {
  WEEBILL_TRY(require_length("output_height", output_height));
  WEEBILL_TRY(require_length("output_width", output_width));
  type_ = type;
  kernel_ = families::kResize.best().*type.kernel;
  output_height_ = output_height;
  output_width_ = output_width;
  flags_ = flags;
  return taps_.reserve((output_height + output_width) * sizeof(ResizeTap), "the interpolation weights");
}

Status ResizeBilinear::reshape(const ImageBatch& batch) {
  WEEBILL_TRY(require_length("input_height", batch.height));
  WEEBILL_TRY(require_length("input_width", batch.width));
  WEEBILL_TRY(batch.validate_channels());
  WEEBILL_TRY(batch.validate_sizes(output_height_, output_width_, type_.element_bytes));
  auto* taps = taps_.data<ResizeTap>();
  if (batch.height != batch_.height) place_taps(batch.height, output_height_, flags_, taps);
  if (batch.width != batch_.width) place_taps(batch.width, output_width_, flags_, taps + output_height_);
  batch_ = batch;
  return kSuccess;
}

Status ResizeBilinear::setup(const void* input, void* output) {
  WEEBILL_TRY(require_pointer("input", input));
  WEEBILL_TRY(require_pointer("output", output));
  input_ = input;
  output_ = output;
  return kSuccess;
}

void ResizeBilinear::run(const Threads& threads) const {
  const auto* taps = taps_.data<ResizeTap>();
  ResizeShape shape = {taps, taps + output_height_, batch_.width, output_width_, 1, 1, 1};
  if (!type_.is_planar) {
    shape.channels = batch_.channels;
    shape.input_stride = batch_.input_stride;
    shape.output_stride = batch_.output_stride;
  }
  const size_t planes = type_.is_planar ? batch_.channels : 1;
  const size_t input_plane_bytes = batch_.height * batch_.width * type_.element_bytes;
  const size_t output_plane_bytes = output_height_ * output_width_ * type_.element_bytes;
  const size_t row_cycles = output_width_ * divide_up(shape.channels, kElementsPerCycle);

  threads.for_ranges(batch_.size * planes * output_height_, row_cycles, [&](Range rows) {
    for_each_outer_index(rows, output_height_, [&](size_t index, Range image_rows) {
      const size_t image = index / planes;
      const size_t plane = index % planes;
      kernel_(shape, image_rows, at(input_, (image * batch_.input_stride + plane) * input_plane_bytes),
              at(output_, (image * batch_.output_stride + plane) * output_plane_bytes));
    });
  });
}

}  // namespace weebill
