// A slip of the hand must not replace the only copy of a photo or a model.
#pragma once

#include <string>
#include <vector>

#include "tools/command/options.h"

namespace weebill::tools {

enum class OutputKind : uint8_t { kArray, kModel, kTrace, kList };

/// Refuses a `path` that is one of the files that the command reads, or that holds a file of another kind. It is called
/// before any long work. `inputs` are those files that `options` doesn't name by themselves.
void check_output(const std::string& path, OutputKind kind, const Options& options,
                  const std::vector<std::string>& inputs = {});

}  // namespace weebill::tools
