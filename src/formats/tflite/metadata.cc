#include "formats/tflite/metadata.h"

#include <metadata_generated.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "formats/tflite/associated_files.h"
#include "formats/tflite/vectors.h"
#include "model/metadata.h"
#include "model/refusal.h"

namespace weebill::formats::tflite {
namespace {

using metadata::TensorMetadata;

/// Of a tensor, since many may share one.
constexpr size_t kLongestText = 4096;

template <class Table>
const Table& verified(std::string_view bytes, const char* identifier) {
  const auto* const start = reinterpret_cast<const uint8_t*>(bytes.data());
  flatbuffers::Verifier verifier(start, std::min<size_t>(bytes.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1), kMaxNesting,
                                 kMaxNodes);
  if (bytes.size() < 12 || !verifier.VerifyBuffer<Table>(identifier)) refuse("it is damaged, or of a later version");
  return *flatbuffers::GetRoot<Table>(start);
}

std::string_view contents_of(const metadata::NamedBuffer& entry, const metadata::ModelFile& root,
                             std::string_view file) {
  if (entry.buffer() >= count_of(root.buffers())) refuse("its buffer is missing");
  const metadata::Buffer& buffer = *root.buffers()->Get(entry.buffer());
  if (buffer.data() != nullptr && buffer.offset() <= 1) return {at<char>(buffer.data()->data()), buffer.data()->size()};
  if (buffer.offset() > file.size() || buffer.size() > file.size() - buffer.offset()) refuse("it is truncated");
  return file.substr(buffer.offset(), buffer.size());
}

/// Adds the named buffers, but for TFLITE_METADATA. It gives a copy of that, which is aligned.
std::optional<std::string> read_buffers(Model& model, const metadata::ModelFile& root, std::string_view file) {
  std::optional<std::string> described;
  // Many names may share one large buffer.
  uint64_t bytes = 0;
  for (const metadata::NamedBuffer* entry : tables_in(root.metadata())) {
    const std::string_view name = text_of(entry->name());
    const std::string_view contents = contents_of(*entry, root, file);
    bytes += name.size() + contents.size();
    if (bytes > 4 * uint64_t{file.size()}) refuse("its buffers overlap");
    if (name == "TFLITE_METADATA" && !described) described = contents;
    // This one is text in a field of fixed size.
    const std::string_view value = name == "min_runtime_version" ? contents.substr(0, contents.find('\0')) : contents;
    if (name != "TFLITE_METADATA" && !name.starts_with("weebill.")) model.add_metadata(name, value);
  }
  return described;
}

std::span<const float> per_channel(const flatbuffers::Vector<float>* numbers) {
  constexpr size_t kMostChannels = 4;
  if (numbers == nullptr || numbers->size() == 0 || numbers->size() > kMostChannels ||
      !std::all_of(numbers->data(), numbers->data() + numbers->size(), [](float each) { return std::isfinite(each); }))
    refuse("its normalization is not a finite number for each channel");
  return {numbers->data(), numbers->size()};
}

void read_input(const TensorMetadata& tensor, const PortMetadata& entries) {
  const metadata::Image* image = tensor.content() == nullptr ? nullptr : tensor.content()->properties_as_Image();
  if (image != nullptr) {
    using enum metadata::ColorSpace;
    if (image->color_space() < UNKNOWN || image->color_space() > GRAYSCALE) refuse("its colour space is not known");
    if (image->color_space() != UNKNOWN) entries.add("channels", image->color_space() == RGB ? "rgb" : "grey");
    if (const metadata::ImageSize* size = image->default_size();
        size != nullptr && size->height() != 0 && size->width() != 0)
      entries.add("size", joined(size->height(), ",", size->width()));
  }
  const metadata::Normalization* normalization = nullptr;
  for (const metadata::ProcessUnit* unit : tables_in(tensor.process_units())) {
    if (unit->processing_as_Normalization() == nullptr) continue;
    if (normalization != nullptr) refuse("it has two normalizations");
    normalization = unit->processing_as_Normalization();
  }
  if (normalization == nullptr) return;
  const std::span<const float> mean = per_channel(normalization->mean());
  const std::span<const float> deviation = per_channel(normalization->deviation());
  if (std::ranges::count(deviation, 0) != 0) refuse("its standard deviation is 0");
  entries.add("mean", mean);
  entries.add("std", deviation);
}

/// Later files of labels are translations.
const flatbuffers::String* name_of_labels(const TensorMetadata& tensor) {
  for (const metadata::AssociatedFile* file : tables_in(tensor.files())) {
    if (file->type() == metadata::FileType::TENSOR_AXIS_LABELS) return file->name();
  }
  return nullptr;
}

/// Calls read(tensor, entries) for each of `count` ports, and keeps the damage of one from the others.
template <class Read>
void read_ports(Model& model, const char* kind, size_t count, const std::vector<const TensorMetadata*>& tensors,
                Read read) {
  for (size_t index = 0; index < count && !tensors.empty(); ++index) {
    const PortMetadata entries(model, kind, index);
    try {
      if (tensors.size() != count) refuse("it describes ", tensors.size(), " ", kind, "s, and the model has ", count);
      entries.add("name", text_of(tensors[index]->name()).substr(0, kLongestText));
      entries.add("description", text_of(tensors[index]->description()).substr(0, kLongestText));
      read(*tensors[index], entries);
    } catch (const Refusal& refusal) {
      entries.add("error", refusal.sentence);
    }
  }
}

}  // namespace

void read_metadata(Model& model, std::string_view file, size_t subgraph) try {
  const auto& root = verified<metadata::ModelFile>(file, nullptr);
  add_standard_metadata(model, "producer", text_of(root.description()));
  const std::optional<std::string> bytes = read_buffers(model, root, file);
  AssociatedFiles files(file);
  for (const std::string_view name : files.names()) {
    try {
      model.add_metadata(joined("weebill.file.", name), files.read(name));
    } catch (const Refusal& refusal) {
      model.add_metadata(joined("weebill.file_error.", name), refusal.sentence);
    }
  }
  if (!bytes) return;
  const auto& described = verified<metadata::ModelMetadata>(*bytes, "M001");
  for (const auto& [key, text] : {std::pair{"name", described.name()},
                                  {"description", described.description()},
                                  {"version", described.version()},
                                  {"author", described.author()},
                                  {"license", described.license()}})
    add_standard_metadata(model, key, text_of(text));
  const auto subgraphs = tables_in(described.subgraphs());
  if (subgraph >= subgraphs.size()) return;
  read_ports(model, "input", model.inputs.size(), tables_in(subgraphs[subgraph]->inputs()), read_input);
  read_ports(model, "output", model.outputs.size(), tables_in(subgraphs[subgraph]->outputs()),
             [&](const TensorMetadata& tensor, const PortMetadata& entries) {
               if (const flatbuffers::String* name = name_of_labels(tensor))
                 entries.add("labels", files.read(name->string_view()));
             });
} catch (const Refusal& refusal) {
  model.add_metadata("weebill.error", refusal.sentence);
}

}  // namespace weebill::formats::tflite
