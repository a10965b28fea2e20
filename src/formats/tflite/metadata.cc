#include "formats/tflite/metadata.h"

#include <metadata_generated.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "formats/tflite/associated_files.h"
#include "model/metadata.h"
#include "model/refusal.h"

namespace weebill::formats::tflite {
namespace {

using metadata::TensorMetadata;

template <class Table>
const Table& verified(std::string_view bytes, const char* identifier) {
  const auto* const start = reinterpret_cast<const uint8_t*>(bytes.data());
  flatbuffers::Verifier verifier(start, std::min<size_t>(bytes.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1), kMaxNesting,
                                 kMaxNodes);
  if (bytes.size() < 12 || !verifier.VerifyBuffer<Table>(identifier)) refuse("it is damaged, or of a later version");
  return *flatbuffers::GetRoot<Table>(start);
}

template <class Table>
std::vector<const Table*> tables_in(const flatbuffers::Vector<flatbuffers::Offset<Table>>* list) {
  std::vector<const Table*> tables(list == nullptr ? 0 : list->size());
  for (size_t index = 0; index < tables.size(); ++index) tables[index] = list->Get(index);
  return tables;
}

/// A copy, which is aligned.
std::optional<std::string> find_metadata(std::string_view file) {
  const auto& root = verified<metadata::ModelFile>(file, nullptr);
  for (const metadata::NamedBuffer* entry : tables_in(root.metadata())) {
    if (entry->name() == nullptr || entry->name()->string_view() != "TFLITE_METADATA") continue;
    if (root.buffers() == nullptr || entry->buffer() >= root.buffers()->size()) refuse("its buffer is missing");
    const metadata::Buffer& buffer = *root.buffers()->Get(entry->buffer());
    if (buffer.data() != nullptr && buffer.offset() <= 1)
      return std::string(reinterpret_cast<const char*>(buffer.data()->data()), buffer.data()->size());
    if (buffer.offset() > file.size() || buffer.size() > file.size() - buffer.offset()) refuse("it is truncated");
    return std::string(file.substr(buffer.offset(), buffer.size()));
  }
  return std::nullopt;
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
      read(*tensors[index], entries);
    } catch (const Refusal& refusal) {
      entries.add("error", refusal.sentence);
    }
  }
}

}  // namespace

void read_metadata(Model& model, std::string_view file, size_t subgraph) try {
  const std::optional<std::string> bytes = find_metadata(file);
  if (!bytes) return;
  const auto subgraphs = tables_in(verified<metadata::ModelMetadata>(*bytes, "M001").subgraphs());
  if (subgraph >= subgraphs.size()) return;
  read_ports(model, "input", model.inputs.size(), tables_in(subgraphs[subgraph]->inputs()), read_input);
  const auto outputs = tables_in(subgraphs[subgraph]->outputs());
  AssociatedFiles files(file);
  read_ports(model, "output", model.outputs.size(), outputs,
             [&](const TensorMetadata& tensor, const PortMetadata& entries) {
               if (const flatbuffers::String* name = name_of_labels(tensor))
                 entries.add("labels", files.read(name->string_view()));
             });
} catch (const Refusal& refusal) {
  model.add_metadata("weebill.error", refusal.sentence);
}

}  // namespace weebill::formats::tflite
