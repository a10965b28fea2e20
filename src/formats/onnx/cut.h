#pragma once

#include "formats/onnx/messages.h"

namespace weebill::formats::onnx {

/// Leaves only the nodes, inputs and outputs that the cut needs. The graph then points into it.
void apply_cut(GraphMessage& graph, const Cut& cut);

}  // namespace weebill::formats::onnx
