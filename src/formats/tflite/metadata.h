#pragma once

#include <string_view>

#include "model/model.h"

namespace weebill::formats::tflite {

/// Adds the file's named buffers, its associated files, and what TFLITE_METADATA says of the model and of the inputs
/// and outputs of `subgraph`. Damage becomes an entry, and no refusal. `file` is aligned.
void read_metadata(Model& model, std::string_view file, size_t subgraph);

}  // namespace weebill::formats::tflite
