#pragma once

#include <string_view>

#include "model/model.h"

namespace weebill::formats::onnx {

/// Adds the file's descriptions and metadata_props, and what those of the Image category say of the model's inputs.
/// Damage becomes an entry, and no refusal.
void read_metadata(Model& model, std::string_view file);

}  // namespace weebill::formats::onnx
