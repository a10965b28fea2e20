#pragma once

#include "tools/command/options.h"
#include "tools/files/array.h"
#include "tools/files/photo.h"

namespace weebill::tools {

/// A photo as the tensor that `input` describes, whose shape tells the layout. A free height or width is the photo's
/// own.
Array preprocess(const Photo& photo, const weebill_tensor& input, const Preprocessing& preprocessing);

}  // namespace weebill::tools
