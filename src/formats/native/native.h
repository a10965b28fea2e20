// The .weebill format, and the cache of packed weights. These throw a Refusal.
#pragma once

#include <string>

#include "model/model.h"

namespace weebill::formats::native {

/// The newest. A file has version 1 if that describes all that it holds.
inline constexpr uint32_t kVersion = 2;

/// Fills a model whose first file is the source. Constants stay in the file, unless they are stored as FP16.
void read(Model& model, bool checks_weights);

/// If it `halves`, large FP32 constants are rounded to FP16. Those that lose nothing by it are always stored so.
void write(Model& model, const std::string& path, bool halves);

/// read(), with packed weights from a file in `folder`, which it writes if there is no good one. A folder that can't be
/// written is no failure. The model's first file may be only a head.
void read_with_cache(Model& model, const std::string& folder, bool checks_weights);

}  // namespace weebill::formats::native
