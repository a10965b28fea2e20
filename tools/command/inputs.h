#pragma once

#include <map>

#include "tools/command/options.h"
#include "tools/files/array.h"

namespace weebill::tools {

/// As in "1,3,224,224".
std::vector<int64_t> parse_shape(const std::string& text);

/// The arguments "[name=]value", by the index of their input. Those without a name go to the other inputs in order.
std::map<size_t, std::string> assign(const Model& model, const std::vector<std::string>& arguments);

/// A .npy file or a photo, told by its content.
Array load_input(const std::string& path, const weebill_tensor& input, const Preprocessing& preprocessing);

/// The files of options.inputs, and seeded numbers for the other inputs, in the shapes of options.shapes or else with
/// free sizes of 1.
std::vector<Array> sample_inputs(const Model& model, const Options& options);

/// They must outlive the runs.
void set_inputs(const Session& session, const std::vector<Array>& inputs);

}  // namespace weebill::tools
