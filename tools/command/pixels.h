// Which numbers stand for a photo's levels. The user or the model must say, since a wrong guess gives plausible
// answers.
#pragma once

#include "tools/command/metadata.h"
#include "tools/command/options.h"

namespace weebill::tools {

struct PixelPreset {
  const char* name;
  const char* effect;
  /// As the options --mean, --std and --range.
  std::vector<float> mean;
  std::vector<float> deviation;
  float range;
  /// "rgb", "bgr", or "" to leave the order to the model.
  const char* channels;
};

std::span<const PixelPreset> pixel_presets();

/// Turns a level from 0 to 255 into the real number that a model takes.
struct PixelFormat {
  std::vector<float> mean;
  std::vector<float> deviation;
  /// What white is before those are applied.
  float range;
  bool is_bgr = false;

  float operator()(float level, size_t channel) const {
    return (level / (255 / range) - mean[channel % mean.size()]) / deviation[channel % deviation.size()];
  }
};

/// By what was `given`, or else what is `stated`, or else by the input's type if that leaves only one way.
PixelFormat choose_pixel_format(const weebill_tensor& input, size_t channels, const StatedPixels& stated,
                                const Preprocessing& given);

}  // namespace weebill::tools
