// What a model's file says about photos and classes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/command/options.h"

namespace weebill::tools {

/// About one input. Each member is empty if the file says nothing.
struct StatedPixels {
  /// For levels from 0 to 255.
  std::vector<float> mean;
  std::vector<float> deviation;
  /// "rgb", "bgr" or "grey".
  std::string channels;
  /// The height and the width.
  std::vector<int64_t> size;
  /// Why what it says can't be used.
  std::string error;
};

StatedPixels stated_pixels(const Model& model, size_t input);

/// The names of the first output's classes, from --labels or else from the model. None if neither has them, or if the
/// model's own don't fit.
std::vector<std::string> find_labels(const Model& model, size_t classes, const Options& options);

}  // namespace weebill::tools
