// Each fills a model whose first file is the source, and throws a Refusal.
#pragma once

#include <string>
#include <string_view>

#include "model/model.h"

namespace weebill::formats {

/// External weights are looked for beside `path`, which is empty for a model in memory.
void import_onnx(Model& model, const std::string& path, bool optimizes);
/// An empty `signature` means the main subgraph.
void import_tflite(Model& model, std::string_view signature);
/// A second file has the weights.
void import_caffe(Model& model);
void import_graphdef(Model& model);

}  // namespace weebill::formats
