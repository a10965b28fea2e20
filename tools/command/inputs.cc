#include "tools/command/inputs.h"

#include <algorithm>
#include <filesystem>
#include <random>

#include "common/text.h"
#include "tools/command/preprocess.h"
#include "tools/command/report.h"
#include "tools/files/file.h"
#include "tools/files/npy.h"
#include "tools/files/npz.h"

namespace weebill::tools {

namespace {

/// Integers may be indices, masks or counts, and 1 suits all of those.
Array seeded(const weebill_tensor& input, const std::vector<int64_t>& shape) {
  std::vector<float> numbers(count_elements(shape), 1);
  std::minstd_rand random;
  if (facts_of_number(input.type).kind == NumberKind::kFloat || input.quantization.scale != 0) {
    std::ranges::generate(numbers, [&] { return std::uniform_real_distribution<float>(-1, 1)(random); });
  }
  return {input, shape, numbers};
}

std::optional<size_t> input_named(const Model& model, const std::string& name) {
  size_t index = 0;
  return weebill_find_input(model.get(), name.c_str(), &index) == xnn_status_success ? std::optional(index)
                                                                                     : std::nullopt;
}

bool is_there(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

/// Where the name ends: at the last "=" after an input's name, unless an earlier one comes before a file's.
size_t end_of_name(const Model& model, const std::string& argument) {
  size_t end = argument.find('=');
  for (size_t equals = end; equals != std::string::npos; equals = argument.find('=', equals + 1)) {
    if (!input_named(model, argument.substr(0, equals))) continue;
    end = equals;
    if (is_there(argument.substr(equals + 1))) break;
  }
  return end;
}

/// Each input's array among those of a .npz file. Arrays that were saved without names count if there is one for each.
Assignment assign_arrays(const Model& model, const std::vector<std::string>& names) {
  Assignment arrays;
  for (size_t place = 0; const std::string& name : names) {
    if (const std::optional<size_t> index = input_named(model, name)) {
      arrays[*index] = name;
    } else if (names.size() == model.inputs().size() && name == "arr_" + std::to_string(place)) {
      arrays.emplace(place, name);
    }
    ++place;
  }
  return arrays;
}

Array load_array(const std::string& path, const std::vector<std::string>& names, const Model& model, size_t index,
                 const Options& options) {
  const Assignment arrays = assign_arrays(model, names);
  if (!arrays.contains(index) && (names.size() > 1 || !arrays.empty())) {
    std::string list;
    for (const std::string& name : names) list += (list.empty() ? "" : ", ") + in_quotes(name);
    throw BadFile(path, "it has no array for the input " + in_quotes(model.input(index).name) + ". It has " + list);
  }
  if (names.size() > std::max<size_t>(arrays.size(), 1)) warn("arrays of .npz files that are no input's are skipped");
  return load_from_npz(path, arrays.empty() ? names[0] : arrays.at(index), options.most_bytes());
}

}  // namespace

std::vector<int64_t> parse_shape(const std::string& text) {
  const std::optional<std::vector<int64_t>> shape = to_numbers<int64_t>(text, ",x");
  if (!shape || std::ranges::any_of(*shape, [](int64_t size) { return size < 0; }))
    throw UsageError("--shape takes sizes such as 1,3,224,224, not " + text);
  return *shape;
}

Assignment assign(const Model& model, const std::vector<std::string>& arguments) {
  Assignment assigned;
  const auto give = [&](size_t index, const std::string& value) {
    if (!assigned.emplace(index, value).second)
      throw UsageError("the input " + in_quotes(model.input(index).name) + " is given twice");
  };
  std::vector<std::string> unnamed;
  for (const std::string& argument : arguments) {
    const size_t end = is_there(argument) ? std::string::npos : end_of_name(model, argument);
    end == std::string::npos ? unnamed.push_back(argument)
                             : give(model.find_input(argument.substr(0, end)), argument.substr(end + 1));
  }
  // An input that is given by name takes the place of an archive's array.
  const Assignment named = assigned;
  std::vector<std::string> in_order;
  for (const std::string& argument : unnamed) {
    const Assignment arrays = assign_arrays(model, names_in_npz(argument));
    if (arrays.empty()) in_order.push_back(argument);
    for (const auto& [index, name] : arrays) {
      if (!named.contains(index)) give(index, argument);
    }
  }
  for (size_t index = 0; const std::string& argument : in_order) {
    while (assigned.contains(index)) ++index;
    if (index >= model.inputs().size()) throw UsageError("the model has no input left for " + argument);
    assigned[index] = argument;
  }
  return assigned;
}

Array load_input(const std::string& path, const Model& model, size_t index, const Options& options,
                 std::span<const int64_t> shape) {
  if (const std::vector<std::string> names = names_in_npz(path); !names.empty())
    return load_array(path, names, model, index, options);
  const std::string bytes = read_file(path);
  if (is_npy(bytes)) return parse_npy(bytes, path);
  if (is_zip(bytes)) throw BadFile(path, "a .npz file can't be read from a pipe");
  const weebill_tensor& input = model.input(index);
  return preprocess(parse_photo(bytes, path), shape.empty() ? input : with_shape(input, shape),
                    stated_pixels(model, index), options);
}

std::map<size_t, Array> load_overrides(const Assignment& paths, const Model& model, const Options& options) {
  std::map<size_t, Array> overrides;
  for (const auto& [index, path] : paths) {
    if (index >= model.inputs().size()) overrides.emplace(index, load_input(path, model, index, options));
  }
  return overrides;
}

Inputs sample_inputs(const Model& model, const Options& options) {
  const Assignment paths = assign(model, options.inputs);
  const Assignment shapes = assign(model, options.shapes);
  std::vector<Array> arrays;
  for (const weebill_tensor& input : model.inputs()) {
    const size_t index = arrays.size();
    const std::vector<int64_t> given = parse_shape(shapes.contains(index) ? shapes.at(index) : "");
    std::vector<int64_t> usual(input.shape, input.shape + std::max(input.rank, 0));
    std::ranges::replace(usual, -1, 1);
    arrays.push_back(paths.contains(index) ? load_input(paths.at(index), model, index, options, given)
                                           : seeded(input, shapes.contains(index) ? given : usual));
  }
  if (const auto other = shapes.lower_bound(arrays.size()); other != shapes.end())
    throw UsageError("the input " + in_quotes(model.input(other->first).name) +
                     " is optional, and takes a file and no --shape");
  return {std::move(arrays), load_overrides(paths, model, options)};
}

void set_inputs(const Session& session, const Inputs& inputs) {
  const auto set = [&](size_t index, const Array& input) {
    // A file doesn't tell whether its nibbles are signed.
    const weebill_type wanted = session.model.input(index).type;
    const bool has_nibbles = input.element().bits == 4 && facts_of_number(wanted).bits == 4;
    session.set_input(index, has_nibbles ? wanted : input.type, input.shape, input.bytes.data());
  };
  for (size_t index = 0; const Array& input : inputs.arrays) set(index++, input);
  session.unset_optional_inputs();
  for (const auto& [index, input] : inputs.overrides) set(index, input);
}

}  // namespace weebill::tools
