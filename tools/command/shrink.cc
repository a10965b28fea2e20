// The subcommands that write a .weebill file.
#include "tools/command/outputs.h"
#include "tools/command/report.h"
#include "tools/command/samples.h"
#include "tools/files/file.h"

namespace weebill::tools {

namespace {

namespace fs = std::filesystem;

void check_target(const Options& options) {
  check_output(options.output, OutputKind::kModel, options);
  if (!fs::is_directory(fs::absolute(options.output).parent_path()))
    throw BadFile(options.output, "its folder doesn't exist");
}

Json sizes(const Options& options) {
  const std::string& weights = options.extras.weights_path;
  return {{"file", options.output},
          {"bytes", fs::is_regular_file(options.output) ? fs::file_size(options.output) : 0},
          {"source_bytes", fs::file_size(options.model) + (weights.empty() ? 0 : fs::file_size(weights))}};
}

void print_sizes(const Json& report) {
  print_line(report.value("file", "") + ": " + with_unit(report["bytes"], "B") + ", from " +
             with_unit(report["source_bytes"], "B"));
}

}  // namespace

void convert(const Options& options) {
  check_target(options);
  options.load().save(options.output, options.halves);
  options.prints_json ? print_json(sizes(options)) : print_sizes(sizes(options));
}

void quantize(const Options& options) {
  check_target(options);
  const bool takes_samples = Quantizer::takes_samples(options.scheme);
  if (takes_samples && options.source.empty())
    throw UsageError("--calibrate is required, unless the --scheme is dynamic or int4");
  if (!takes_samples && !options.source.empty())
    throw UsageError("--scheme " + options.scheme + " takes no samples to --calibrate on");
  const Model model = options.load();
  const std::vector<Row> samples = takes_samples ? find_samples(options.source, model) : std::vector<Row>();
  const Quantizer quantizer(model, options.threads, options.scheme, options.percentile, options.kept_float);
  {
    Progress progress("Calibrating");
    for (size_t done = 0; const Row& paths : samples) {
      with_sample(paths, [&] {
        const std::vector<Array> arrays = load_sample(paths, model, options);
        std::vector<weebill_array> sample(arrays.size());
        std::ranges::transform(arrays, sample.begin(), [](const Array& array) {
          return weebill_array{array.type, array.shape.size(), array.shape.data(), array.bytes.data()};
        });
        quantizer.calibrate(sample);
      });
      progress.show(static_cast<double>(++done) / static_cast<double>(samples.size()));
    }
  }
  Json layers = Json::array();
  std::vector<std::vector<std::string>> rows = {{"SNR, dB", "operator", "node"}};
  for (const auto& [origin, decibels] : quantizer.save(options.output)) {
    layers.push_back({{"name", origin.name}, {"operator", origin.type}, {"snr_db", decibels}});
    rows.push_back({formatted("%7.1f", decibels), origin.type, origin.name});
  }
  Json report = sizes(options);
  report.update({{"samples", samples.size()}, {"layers", layers}, {"peak_memory_bytes", peak_memory_bytes()}});
  if (options.prints_json) return print_json(report);
  print_line("Each layer's own error, worst first. --keep-float NODE leaves one in FP32.");
  print_table(rows);
  print_sizes(report);
}

}  // namespace weebill::tools
