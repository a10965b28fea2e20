// The weebill command's arguments, and its exit status.
#include <CLI/CLI.hpp>
#include <cstdio>

#include "tools/command/options.h"
#include "tools/command/report.h"

namespace weebill::tools {
namespace {

constexpr int kFailure = 1;
constexpr int kWrongUsage = 2;

class Parser {
 public:
  Parser() {
    app.set_version_flag("--version", weebill_version());
    app.require_subcommand(1);

    add("run", run, "Runs a model on .npy files or photos", "weebill run mobilenet.onnx photo.jpg --labels labels.txt");
    add_model_options();
    add_inputs("A model with one input runs once for each");
    command_
        ->add_option("--labels", options_.labels,
                     "Prints the top classes of the first output, by the names in this file")
        ->type_name("FILE");
    command_->add_option("--top", options_.top, "How many classes to print")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
    command_->add_option("-o,--output", options_.output, "Writes each output to a .npy file in this folder")
        ->type_name("DIR");

    add("inspect", inspect, "Describes a model", "weebill inspect model.tflite --dot | dot -Tsvg > model.svg");
    add_model_options();
    add_samples();
    command_
        ->add_flag("--dot{optimized}", options_.drawn_graph,
                   "Draws the graph for Graphviz, as optimized, or with --dot=loaded as loaded")
        ->check(CLI::IsMember({"loaded", "optimized"}))
        ->excludes("--json");

    add("bench", bench, "Times a model", "weebill bench model.onnx --threads 2 --shape input=1,3,224,224 --profile");
    add_model_options();
    add_samples();
    command_->add_option("--seconds", options_.seconds, "How long to keep running")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
    command_->add_option("--runs", options_.runs, "A number of runs, in place of a time")
        ->check(CLI::PositiveNumber)
        ->excludes("--seconds");
    command_->add_flag("--profile", options_.profiles, "Lists each node's time, kernel and GFLOP/s");
    command_->add_option("--trace", options_.trace, "Writes the profile as a trace for Perfetto")->type_name("FILE");
  }

  CLI::App app{"Runs ONNX and TFLite models on the CPU", "weebill"};

 private:
  /// Later options go to this subcommand.
  void add(const char* name, void (*action)(const Options&), const char* description, const std::string& example) {
    command_ = app.add_subcommand(name, description)->footer("Example:\n  " + example)->callback([this, action] {
      action(options_);
    });
    command_->add_flag("--json", options_.prints_json, "Reports in JSON");
  }

  void add_model_options() {
    constexpr int kMostThreads = 1024;
    command_->add_option("MODEL", options_.model, "The model's file")->required();
    command_->add_option("-t,--threads", options_.threads, "The default is one for each processor")
        ->check(CLI::Range(1, kMostThreads));
    command_->add_option("--signature", options_.signature,
                         "The TFLite signature to run, in place of the main subgraph");
    command_
        ->add_option("--memory-limit", options_.memory_limit,
                     "The most that the model's tensors may take. The default is 8GiB")
        ->transform(CLI::AsSizeValue(true));
    command_->add_flag("--no-optimize", options_.is_unoptimized, "Keeps the graph as it was loaded");
  }

  void add_inputs(const std::string& remark) {
    Preprocessing& photos = options_.preprocessing;
    command_->add_option("INPUT", options_.inputs, ".npy files or photos, as [name=]path. " + remark);
    const auto per_channel = [&](const char* name, std::vector<float>& numbers, const char* description) {
      command_->add_option(name, numbers, description)
          ->delimiter(',')

          ->allow_extra_args(false)
          ->type_name("X|R,G,B")
          ->group("Photos");
    };
    per_channel("--mean", photos.mean,
                "Taken off each level. With no --mean, --std or --range, a floating-point input gets -1 to 1, and an "
                "integer one the levels");
    per_channel("--std", photos.deviation, "Then divides it");
    command_->add_option("--range", photos.range, "What white is before those two: 1, or 255 if either is above 1")
        ->check(CLI::PositiveNumber)
        ->group("Photos");
    command_
        ->add_option("--crop", photos.crop,
                     "The central share to keep: 0.875, or 1 if the size fits. 0 stretches the whole photo")
        ->check(CLI::Range(0.0, 1.0))
        ->group("Photos");
    command_->add_flag("--bgr", photos.is_bgr, "Puts blue first")->group("Photos");
  }

  void add_samples() {
    add_inputs("Other inputs get seeded numbers");
    command_
        ->add_option("--shape", options_.shapes,
                     "An input's shape, as [name=]1,3,224,224. Without it, free sizes are 1")
        ->allow_extra_args(false);
  }

  Options options_;
  CLI::App* command_ = nullptr;
};

int complain(const std::string& sentence, int status) {
  std::fprintf(stderr, "weebill: %s\n", printable(sentence).c_str());
  return status;
}

}  // namespace
}  // namespace weebill::tools

int main(int argc, char** argv) try {
  using namespace weebill::tools;
  Parser parser;
  try {
    parser.app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return parser.app.exit(error) == 0 ? 0 : kWrongUsage;
  } catch (const UsageError& error) {
    return complain(error.what(), kWrongUsage);
  }
  return std::fflush(stdout) == 0 && std::ferror(stdout) == 0 ? 0
                                                              : complain("the report could not be written", kFailure);
} catch (const std::bad_alloc&) {
  return weebill::tools::complain("out of memory", weebill::tools::kFailure);
} catch (const std::exception& error) {
  return weebill::tools::complain(error.what(), weebill::tools::kFailure);
}
