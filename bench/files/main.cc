// bench_files: races MobileNetV2 from its ONNX file, converted and quantized, against the same network as a subgraph.
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <random>

#include "bench/models/model.h"
#include "bench/support/race.h"
#include "tools/handles.h"

namespace weebill::bench {
namespace {

constexpr int64_t kShape[] = {1, 3, 224, 224};
constexpr double kSeconds = 3;

tools::Model load(const std::string& path, uint32_t flags = 0, const char* cache = nullptr) {
  return tools::Model({path.c_str(), nullptr, 0, nullptr, 0, flags, cache});
}

void show(const char* measure, const std::function<void()>& subject, const std::function<void()>& other) {
  const std::vector<Laps> laps = race({subject, other}, model_rules(kSeconds, 1));
  std::printf("%-66s %6.2fx  %.3f ms beside %.3f\n", measure, speedup(laps[0], laps[1]), median(laps[0]) * 1e3,
              median(laps[1]) * 1e3);
}

void compare(const std::string& onnx, const std::string& folder) {
  std::vector<float> input(kShape[1] * kShape[2] * kShape[3]);
  std::minstd_rand random;
  for (float& number : input) number = std::uniform_real_distribution<float>(-1, 1)(random);
  const auto runner = [&](const tools::Model& model) {
    const auto session = std::make_shared<tools::Session>(model, 1);
    session->set_input(0, weebill_type_float32, kShape, input.data());
    return [session] { session->run(); };
  };
  const auto beside_subgraph = [&](const char* measure, const std::string& path, const char* name) {
    const auto run_file = runner(load(path));
    const ModelSpec spec(name);
    const Parameters parameters(spec);
    const Model subgraph(Library::kWeebill, spec, parameters, 1);
    show(measure, run_file, [&] { subgraph.run(); });
  };

  beside_subgraph("FP32 from ONNX, beside the subgraph", onnx, "v2/f32/graph");
  const tools::Quantizer quantizer(load(onnx), 1, "int8", 100, {});
  quantizer.calibrate({{weebill_type_float32, std::size(kShape), kShape, input.data()}});
  quantizer.save(folder + "/int8.weebill");
  beside_subgraph("Quantized, beside the QC8 subgraph", folder + "/int8.weebill", "v2/qc8/graph");

  load(onnx).save(folder + "/fp32.weebill");
  show(
      "Opening .weebill with a warm cache and no checksum, beside ONNX",
      [&] { tools::Session(load(folder + "/fp32.weebill", WEEBILL_FLAG_NO_CHECKSUM, folder.c_str()), 1); },
      [&] { tools::Session(load(onnx), 1); });
  if (const tools::Model narrow = load(onnx, WEEBILL_FLAG_BF16); std::string_view(narrow.info().precision) == "bf16") {
    show("BF16, beside FP32", runner(narrow), runner(load(onnx)));
  }
}

}  // namespace
}  // namespace weebill::bench

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("Usage: bench_files MOBILENET_V2.onnx");
  const std::filesystem::path folder = std::filesystem::temp_directory_path() / ("weebill-" + std::to_string(getpid()));
  std::filesystem::create_directory(folder);
  weebill::bench::compare(argv[1], folder);
  std::filesystem::remove_all(folder);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
