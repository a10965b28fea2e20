#include "tools/command/inputs.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <random>

#include "tools/command/preprocess.h"
#include "tools/files/file.h"
#include "tools/files/npy.h"

namespace weebill::tools {

namespace {

/// Integers may be indices, masks or counts, and 1 suits all of those.
Array seeded(const weebill_tensor& input, const std::vector<int64_t>& shape) {
  std::vector<float> numbers(count_elements(shape), 1);
  std::minstd_rand random;
  if (input.type == weebill_type_float32 || input.type == weebill_type_float16 || input.quantization.scale != 0) {
    std::ranges::generate(numbers, [&] { return std::uniform_real_distribution<float>(-1, 1)(random); });
  }
  return {input, shape, numbers};
}

}  // namespace

std::vector<int64_t> parse_shape(const std::string& text) {
  std::vector<int64_t> shape;
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find_first_of(",x", begin), text.size());
    const auto [last, error] = std::from_chars(&text[begin], &text[end], shape.emplace_back());
    if (error != std::errc() || last != &text[end] || shape.back() < 0)
      throw UsageError("--shape takes sizes such as 1,3,224,224, not " + text);
  }
  return shape;
}

std::map<size_t, std::string> assign(const Model& model, const std::vector<std::string>& arguments) {
  std::map<size_t, std::string> assigned;
  std::vector<std::string> unnamed;
  for (const std::string& argument : arguments) {
    const size_t equals = argument.find('=');
    std::error_code ignored;
    if (equals == std::string::npos || std::filesystem::exists(argument, ignored)) {
      unnamed.push_back(argument);
    } else if (!assigned.emplace(model.find_input(argument.substr(0, equals)), argument.substr(equals + 1)).second) {
      throw UsageError("the input \"" + argument.substr(0, equals) + "\" is given twice");
    }
  }
  for (size_t index = 0; const std::string& argument : unnamed) {
    while (assigned.contains(index)) ++index;
    if (index >= model.inputs().size()) throw UsageError("the model has no input left for " + argument);
    assigned[index] = argument;
  }
  return assigned;
}

Array load_input(const std::string& path, const weebill_tensor& input, const Preprocessing& preprocessing) {
  const std::string bytes = read_file(path);
  return is_npy(bytes) ? parse_npy(bytes, path) : preprocess(parse_photo(bytes, path), input, preprocessing);
}

std::vector<Array> sample_inputs(const Model& model, const Options& options) {
  const std::map<size_t, std::string> paths = assign(model, options.inputs);
  const std::map<size_t, std::string> shapes = assign(model, options.shapes);
  std::vector<Array> arrays;
  for (const weebill_tensor& input : model.inputs()) {
    const size_t index = arrays.size();
    std::vector<int64_t> shape(input.shape, input.shape + std::max(input.rank, 0));
    std::ranges::replace(shape, -1, 1);
    arrays.push_back(paths.contains(index)
                         ? load_input(paths.at(index), input, options.preprocessing)
                         : seeded(input, shapes.contains(index) ? parse_shape(shapes.at(index)) : shape));
  }
  return arrays;
}

void set_inputs(const Session& session, const std::vector<Array>& inputs) {
  for (size_t index = 0; const Array& input : inputs)
    session.set_input(index++, input.type, input.shape, input.bytes.data());
}

}  // namespace weebill::tools
