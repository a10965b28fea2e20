#include "formats/common/identify.h"

#include <optional>

#include "common/text.h"
#include "formats/common/message.h"
#include "model/file.h"

namespace weebill::formats {
namespace {

using namespace protobuf;

std::optional<Format> identify_text(std::string_view bytes) {
  constexpr size_t kBytesLookedAt = size_t{1} << 20;
  TextField root;
  std::optional<Refusal> fault;
  try {
    parse_text(bytes.substr(0, kBytesLookedAt), root);
  } catch (const Refusal& refusal) {
    fault = refusal;
  }
  for (const TextField& field : root.fields) {
    if (is_one_of(field.name, {"layer", "layers", "input_dim", "input_shape"})) return Format::kCaffe;
    if (field.name == "node" && field.kind == TextField::Kind::kMessage) return Format::kGraphDef;
    if (is_one_of(field.name, {"base_lr", "train_net"})) refuse("it is no model. It is a Caffe solver's settings");
  }
  // Its first lines are those of a prototxt, and the importer will name the bad one.
  if (fault && !root.fields.empty() && is_one_of(root.fields[0].name, {"name", "input"}) &&
      root.fields[0].kind == TextField::Kind::kString)
    return Format::kCaffe;
  return {};
}

/// Whether it is a message whose field of that number is an integer, or else bytes.
bool has_field(std::string_view message, uint32_t number, bool is_integer) try {
  bool is_found = false;
  for_each_field(message,
                 [&](const Field& field) { is_found |= field.number() == number && field.has_bytes() != is_integer; });
  return is_found;
} catch (const Malformed&) {
  return false;
}

std::optional<Format> identify_binary(std::string_view bytes) {
  constexpr int64_t kHighestIrVersion = 64;
  std::optional<Format> likeliest;
  try {
    for (bool is_first = true; !bytes.empty(); is_first = false) {
      const Field field(bytes);
      if (!field.has_bytes()) {
        if (is_first && field.number() == 1 && field.integer() <= kHighestIrVersion) likeliest = Format::kOnnx;
        continue;
      }
      const auto has_bytes = [&](uint32_t number) { return has_field(field.bytes(), number, false); };
      if (field.number() == 7) return Format::kOnnx;
      if (likeliest && field.number() == 2 && has_bytes(1) && has_bytes(2))
        refuse("it is a TensorFlow SavedModel: freeze its graph, or convert it to TFLite or ONNX");
      if (likeliest) continue;
      if (field.number() == 1 && has_bytes(1) && has_bytes(2)) return Format::kGraphDef;
      if ((field.number() == 100 && has_bytes(2)) ||
          (field.number() == 2 && has_bytes(4) && has_field(field.bytes(), 5, true)))
        return Format::kCaffe;
    }
  } catch (const Malformed& malformed) {
    if (!malformed.is_truncated) return {};
  }
  return likeliest;
}

}  // namespace

Format identify(std::string_view bytes) {
  if (is_native(bytes)) return Format::kNative;
  if (is_tflite(bytes)) return Format::kTflite;
  if (const std::optional<Format> format = is_text(bytes) ? identify_text(bytes) : identify_binary(bytes))
    return *format;
  refuse("it is no model: not ONNX, TFLite, Caffe, a TensorFlow GraphDef or .weebill");
}

}  // namespace weebill::formats
