#pragma once

#include <map>

#include "tools/command/options.h"
#include "tools/files/array.h"

namespace weebill::tools {

/// By the index of an input.
using Assignment = std::map<size_t, std::string>;

/// As in "1,3,224,224".
std::vector<int64_t> parse_shape(const std::string& text);

/// The values of the arguments "[name=]value". A name may hold "=" too. Without a name, a .npz file goes to the inputs
/// that it has arrays for, and the other values to the other inputs in order.
Assignment assign(const Model& model, const std::vector<std::string>& arguments);

/// A .npy file, a .npz file or a photo, told by its content. A photo gets the `shape`, if there is one.
Array load_input(const std::string& path, const Model& model, size_t index, const Options& options,
                 std::span<const int64_t> shape = {});

struct Inputs {
  std::vector<Array> arrays;
  /// For the optional inputs that are given, by index.
  std::map<size_t, Array> overrides = {};
};

std::map<size_t, Array> load_overrides(const Assignment& paths, const Model& model, const Options& options);

/// The files of options.inputs, and seeded numbers for the other inputs, in the shapes of options.shapes or else with
/// free sizes of 1.
Inputs sample_inputs(const Model& model, const Options& options);

/// They must outlive the runs.
void set_inputs(const Session& session, const Inputs& inputs);

}  // namespace weebill::tools
