#pragma once

#include <weebill.h>
#include <filesystem>
#include <span>

#include "tools/files/csv.h"

namespace weebill::tools {

/// Whether its name ends as that of a photo, a .npy file or a .npz file does.
bool is_sample_name(const std::filesystem::path& path);

/// A row for each sample, with a path for each of a model's `inputs`. A header may tell which column is which input's.
/// Columns that hold no files are passed over.
std::vector<Row> parse_sample_list(std::string_view text, const std::string& path,
                                   std::span<const weebill_tensor> inputs);

}  // namespace weebill::tools
