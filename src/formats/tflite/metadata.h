#pragma once

#include <string_view>

#include "model/model.h"

namespace weebill::formats::tflite {

/// Adds what the file's TFLITE_METADATA says of the model's inputs and outputs, which are those of `subgraph`. Damage
/// becomes an entry, and no refusal. `file` is aligned.
void read_metadata(Model& model, std::string_view file, size_t subgraph);

}  // namespace weebill::formats::tflite
