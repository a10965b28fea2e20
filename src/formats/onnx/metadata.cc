#include "formats/onnx/metadata.h"

#include <algorithm>
#include <map>
#include <set>

#include "common/text.h"
#include "formats/common/protobuf.h"
#include "model/metadata.h"
#include "model/refusal.h"

namespace weebill::formats::onnx {
namespace {

using namespace protobuf;
using Properties = std::vector<std::pair<std::string_view, std::string_view>>;

constexpr size_t kMostProperties = 65'536;

/// Keys and values of the Image category may be in any case.
bool is_same(std::string_view first, std::string_view second) {
  return first.size() == second.size() && lower_case(first) == lower_case(second);
}

/// The one of `choices` that the key has as its value, or NULL without the key.
template <class Choice, size_t kCount>
const Choice* find_choice(const Properties& properties, std::string_view wanted, const Choice (&choices)[kCount]) {
  const Choice* chosen = nullptr;
  for (const auto& property : properties) {
    if (!is_same(property.first, wanted)) continue;
    const Choice* found =
        std::ranges::find_if(choices, [&](const Choice& choice) { return is_same(choice.name, property.second); });
    if (found == std::end(choices))
      refuse("its ", wanted, " of \"", property.second.substr(0, 100), "\" is not supported");
    if (chosen != nullptr && chosen != found) refuse("it has two values of ", wanted);
    chosen = found;
  }
  return chosen;
}

struct Image {
  struct Format {
    const char* name;
    const char* channels;
  };
  struct Range {
    const char* name;
    float mean;
    float deviation;
  };

  explicit Image(const Properties& properties) {
    static constexpr Format kFormats[] = {
        {"Gray8", "grey"}, {"Rgb8", "rgb"}, {"Bgr8", "bgr"}, {"Rgba8", "rgb"}, {"Bgra8", "bgr"}};
    static constexpr Range kRanges[] = {{"NominalRange_0_255", 0, 1},
                                        {"Normalized_0_1", 0, 255},
                                        {"Normalized_1_1", 127.5, 127.5},
                                        {"NominalRange_16_235", -16 * 255.0F / 219, 255.0F / 219}};
    static constexpr Format kGammas[] = {{"SRGB", ""}};
    try {
      format = find_choice(properties, "Image.BitmapPixelFormat", kFormats);
      find_choice(properties, "Image.ColorSpaceGamma", kGammas);
      range = find_choice(properties, "Image.NominalPixelRange", kRanges);
    } catch (const Refusal& refusal) {
      error = refusal.sentence;
    }
  }

  void add_to(const PortMetadata& entries) const {
    if (!error.empty()) entries.add("error", error);
    if (format != nullptr) entries.add("channels", format->channels);
    if (range == nullptr) return;
    entries.add("mean", std::span(&range->mean, 1));
    entries.add("std", std::span(&range->deviation, 1));
  }

  const Format* format = nullptr;
  const Range* range = nullptr;
  std::string error;
};

/// The inputs and outputs whose type has the denotation IMAGE.
std::set<std::string_view> names_of_images(std::string_view file) {
  std::set<std::string_view> names;
  for_each_bytes(file, 7, [&](std::string_view graph) {
    for (const uint32_t ports : {11, 12}) {
      for_each_bytes(graph, ports, [&](std::string_view port) {
        if (is_same(find_bytes(find_bytes(port, 2), 6), "IMAGE")) names.insert(find_bytes(port, 1));
      });
    }
  });
  return names;
}

void read_descriptions(Model& model, std::string_view file) {
  const std::string_view graph = find_bytes(file, 7);
  const int64_t version = find_integer(file, 5);
  add_standard_metadata(model, "name", find_bytes(graph, 2));
  add_standard_metadata(model, "description", find_bytes(file, 6));
  add_standard_metadata(model, "graph_description", find_bytes(graph, 10));
  add_standard_metadata(model, "version", version != 0 ? joined(version) : "");
  add_standard_metadata(model, "domain", find_bytes(file, 4));
  add_standard_metadata(model, "producer", find_bytes(file, 2));
  add_standard_metadata(model, "producer_version", find_bytes(file, 3));
  for (const auto& [field, kind, ports] : {std::tuple{11, "input", &model.inputs}, {12, "output", &model.outputs}}) {
    std::map<std::string_view, std::string_view> texts;
    for_each_bytes(graph, field, [&](std::string_view port) { texts[find_bytes(port, 1)] = find_bytes(port, 3); });
    for (size_t index = 0; index < ports->size(); ++index)
      PortMetadata(model, kind, index).add("description", std::exchange(texts[(*ports)[index].name], {}));
  }
}

}  // namespace

void read_metadata(Model& model, std::string_view file) try {
  read_descriptions(model, file);
  Properties properties;
  for_each_bytes(file, 14, [&](std::string_view entry) {
    if (properties.size() == kMostProperties) refuse("it has more entries than the limit of ", kMostProperties);
    properties.emplace_back(find_bytes(entry, 1), find_bytes(entry, 2));
  });
  if (properties.empty()) return;
  const Image image(properties);
  // Exporters often leave out the denotation.
  const std::set<std::string_view> images = names_of_images(file);
  for (size_t index = 0; index < model.inputs.size(); ++index) {
    if (images.empty() || images.contains(model.inputs[index].name)) image.add_to({model, "input", index});
  }
  for (const auto& [key, value] : properties) {
    if (!key.starts_with("weebill.")) model.add_metadata(key, value);
  }
} catch (const Malformed&) {
  model.add_metadata("weebill.error", "it is damaged");
} catch (const Refusal& refusal) {
  model.add_metadata("weebill.error", refusal.sentence);
}

}  // namespace weebill::formats::onnx
