#include <cinttypes>
#include <filesystem>
#include <map>

#include "dispatch/cpu.h"
#include "formats/native/container.h"
#include "formats/native/native.h"
#include "graph/runtime.h"
#include "model/refusal.h"

namespace weebill::formats::native {

namespace {

constexpr std::string_view kMagic = "\x89WEECACH";

/// The index is the identity, and then one of these for each operator. The first two count the model's constants,
/// from 1.
struct Record {
  uint32_t kernel;
  uint32_t bias;
  uint64_t seed;
  uint64_t offset;
  uint64_t bytes;
};

/// All that packed weights depend on: the model, the build, the CPU, the precision and the algorithms.
uint64_t identity_of(const Model& model) {
  const std::string_view build(at<char>(xnn_experimental_get_build_identifier_data()),
                               xnn_experimental_get_build_identifier_size());
  return checksum(joined(build, isa_name(best_isa()), sizeof(size_t), model.precision, int{model.allows_winograd}),
                  model.digest);
}

void adopt(Model& model, const std::string& path, bool checks_weights) {
  const File file(path);
  if (!file.bytes().starts_with(kMagic)) refuse("it is no cache");
  const auto [index, weights, digest] = open_container(file.bytes(), kVersion, checks_weights);
  if (index.size() % sizeof(Record) != sizeof(uint64_t) || load_unaligned<uint64_t>(index.data()) != identity_of(model))
    refuse("it is stale");
  const std::span records(at<Record>(index.data(), sizeof(uint64_t)), index.size() / sizeof(Record));
  for (const Record& record : records) {
    if (std::max(record.kernel, record.bias) > model.constants.size() || record.offset > weights.size() ||
        record.bytes > weights.size() - record.offset)
      refuse("it is damaged");
  }
  model.cache_file = file;
  const auto address = [&](uint32_t number) { return number == 0 ? nullptr : model.constants[number - 1]; };
  for (const Record& record : records) {
    require(
        model.packed_weights.adopt({{static_cast<uint32_t>(record.seed), address(record.kernel), address(record.bias)},
                                    weights.data() + record.offset,
                                    static_cast<size_t>(record.bytes)}));
  }
}

void save(Model& model, const std::string& path) {
  std::map<const void*, uint32_t> numbers = {{nullptr, 0}};
  for (uint32_t number = 0; const void* constant : model.constants) numbers.emplace(constant, ++number);
  Array<WeightsCache::Packed> all;
  require(model.packed_weights.list(all));
  // In the order in which a run reads them.
  std::ranges::sort(all, {}, [&](const WeightsCache::Packed& packed) {
    return std::pair(numbers.at(packed.key.kernel), packed.key.seed);
  });
  ContainerWriter container;
  const uint64_t identity = identity_of(model);
  std::string index(at<char>(&identity), sizeof(identity));
  for (const auto& [key, data, bytes] : all) {
    const Record record{numbers.at(key.kernel), numbers.at(key.bias), key.seed,
                        container.add_weights({at<char>(data), bytes}), bytes};
    index.append(at<char>(&record), sizeof(record));
  }
  container.write(path, kMagic, kVersion, index);
}

/// Whether `work` got through.
template <class Work>
bool attempt(Work work) {
  try {
    work();
    return true;
  } catch (const Refusal&) {
    return false;
  }
}

}  // namespace

void use_cache(Model& model, const std::string& folder, bool checks_weights) {
  char name[48];
  std::snprintf(name, sizeof(name), "%016" PRIx64 "-%s.cache", model.digest, model.precision);
  const std::string path = std::filesystem::path(folder) / name;
  model.cache_state = "used";
  if (attempt([&] { adopt(model, path, checks_weights); })) return;
  require(graph::Runtime().create(model.graph, model.settings()));
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  model.cache_state = attempt([&] { save(model, path); }) ? "written" : "unwritable";
}

}  // namespace weebill::formats::native
