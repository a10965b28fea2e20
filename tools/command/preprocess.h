#pragma once

#include "tools/command/metadata.h"
#include "tools/command/options.h"
#include "tools/files/array.h"
#include "tools/files/photo.h"

namespace weebill::tools {

/// A photo as the tensor that `input` describes, whose shape tells the layout. The options or the model must tell the
/// numbers that pixels have, and any free height or width.
Array preprocess(const Photo& photo, const weebill_tensor& input, const StatedPixels& stated, const Options& options);

/// For a shape from --shape, which must be one that a photo can take.
weebill_tensor with_shape(weebill_tensor input, std::span<const int64_t> shape);

}  // namespace weebill::tools
