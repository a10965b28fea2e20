#include "test/fuzz/targets.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "formats/native/container.h"
#include "model/file.h"
#include "tools/files/file.h"
#include "tools/files/npy.h"
#include "tools/handles.h"

namespace weebill::test {
namespace {

/// Loads a model, optimized and not, and runs it at two sizes.
void fuzz_model(std::string_view file) {
  constexpr size_t kMemoryLimit = size_t{256} << 10;
  for (const uint32_t flags : {0U, WEEBILL_FLAG_NO_OPTIMIZATION}) {
    try {
      const tools::Session session(tools::Model({nullptr, file.data(), file.size(), nullptr, kMemoryLimit,
                                                 flags | WEEBILL_FLAG_NO_CHECKSUM, nullptr}),
                                   1);
      for (const int64_t free_size : {1, 3}) {
        std::vector<tools::Array> inputs;
        inputs.reserve(session.model.inputs().size());
        for (const weebill_tensor& input : session.model.inputs()) {
          std::vector<int64_t> shape(input.shape, input.shape + std::max(input.rank, 0));
          std::ranges::replace(shape, -1, free_size);
          const size_t count = tools::count_elements(shape);
          if (count > kMemoryLimit) return;
          const tools::Array& array =
              inputs.emplace_back(input, shape, std::vector(count, static_cast<float>(free_size - 1)));
          session.set_input(inputs.size() - 1, array.type, shape, array.bytes.data());
        }
        session.run();
        session.describe();
        for (size_t index = 0; index < session.model.outputs().size(); ++index)
          std::make_from_tuple<tools::Array>(session.output(index));
      }
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch)
    }
  }
}

/// With the lengths and the digest put right, since a fuzzer can't guess those.
std::string resealed(std::string_view file) {
  using formats::native::Header;
  Header header{};
  std::string bytes(file);
  bytes.resize(std::max(bytes.size(), sizeof(header)));
  bytes.copy(reinterpret_cast<char*>(&header), sizeof(header));
  kNativeMagic.copy(header.magic, sizeof(header.magic));
  header.weight_bytes =
      subtract_or_zero(bytes.size(), round_up(sizeof(header) + header.index_bytes, Header::kAlignment));
  header.digest = header.digest_with(std::string_view(bytes).substr(sizeof(header), header.index_bytes));
  return bytes.replace(0, sizeof(header), reinterpret_cast<const char*>(&header), sizeof(header));
}

void fuzz_npy(std::string_view file) try {
  const tools::Array array = tools::parse_npy(file, "input");
  if (tools::parse_npy(tools::to_npy(array), "copy").bytes != array.bytes) std::abort();
} catch (const tools::BadFile&) {  // NOLINT(bugprone-empty-catch)
}

}  // namespace

void fuzz(std::string_view format, std::string_view file) {
  if (format == "npy") return fuzz_npy(file);
  if (format == "weebill") return fuzz_model(resealed(file));
  const std::string_view identifier = file.substr(std::min<size_t>(file.size(), 4), 4);
  if (format == (identifier == "TFL3" ? "tflite" : "onnx")) fuzz_model(file);
}

}  // namespace weebill::test
