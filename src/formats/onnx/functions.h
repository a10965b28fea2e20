#pragma once

#include "formats/onnx/messages.h"

namespace weebill::formats::onnx {

/// The model's own function that a node calls, or NULL.
const FunctionMessage* find_function(const ModelMessage& model, const NodeMessage& node);

/// The version of the node's domain, within `function` unless that is NULL. It is 0 if it is not imported.
int64_t version_of(const ModelMessage& model, const FunctionMessage* function, const NodeMessage& node);

/// Refuses, all at once, the operators that have no translation. It also refuses functions that call themselves, or
/// that would be past a limit once they are inlined.
void require_translatable(const ModelMessage& model);

}  // namespace weebill::formats::onnx
