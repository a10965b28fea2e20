#include <algorithm>
#include <cctype>
#include <filesystem>

#include "tools/command/inputs.h"
#include "tools/command/report.h"
#include "tools/files/file.h"
#include "tools/files/labels.h"
#include "tools/files/npy.h"

namespace weebill::tools {

namespace {

namespace fs = std::filesystem;

constexpr size_t kNumbersShown = 8;

/// The number keeps names apart, and the rest can't lead out of a folder.
std::string file_name(size_t number, std::string name) {
  std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  return std::to_string(number) + "_" + name.substr(0, 100);
}

/// For each row of the batch, its best classes.
Json classify(const Array& scores, const Options& options) {
  const std::vector<double> numbers = scores.numbers();
  const size_t rows = scores.shape.size() > 1 ? scores.shape[0] : 1;
  const std::vector<std::string> labels = load_labels(options.labels, rows == 0 ? 0 : numbers.size() / rows);
  Json batch = Json::array();
  for (size_t row = 0; row < rows; ++row) {
    Json& classes = batch.emplace_back(Json::array());
    for (const Guess guess :
         best_classes(std::span(numbers).subspan(row * labels.size(), labels.size()), options.top)) {
      classes.push_back({{"index", guess.index}, {"label", labels[guess.index]}, {"probability", guess.probability}});
    }
  }
  return batch;
}

Json run_once(const Session& session, const std::vector<std::string>& arguments, const fs::path& folder,
              const Options& options) {
  const Model& model = session.model;
  const std::map<size_t, std::string> paths = assign(model, arguments);
  std::vector<Array> inputs;
  for (const weebill_tensor& input : model.inputs()) {
    if (!paths.contains(inputs.size())) {
      throw UsageError("the input \"" + std::string(input.name) + "\" needs a file of " + kTypes[input.type].name +
                       " " + shape_text(describe(input)));
    }
    inputs.push_back(load_input(paths.at(inputs.size()), input, options.preprocessing));
  }
  set_inputs(session, inputs);
  check(weebill_reset_session(session.get()));
  session.run();

  Json report = {{"inputs", arguments}, {"outputs", Json::array()}};
  for (size_t index = 0; index < model.outputs().size(); ++index) {
    const auto [tensor, data] = session.output(index);
    const Array array(tensor, data);
    if (index == 0 && !options.labels.empty()) report["classes"] = classify(array, options);
    Json& output = report["outputs"].emplace_back(describe(tensor));
    if (options.output.empty()) {
      std::vector<double> numbers = array.numbers();
      if (!options.prints_json) numbers.resize(std::min(numbers.size(), kNumbersShown + 1));
      output["values"] = numbers;
    } else {
      fs::create_directories(folder);
      output["file"] = folder / (file_name(index, tensor.name) + ".npy");
      write_file(output["file"], to_npy(array));
    }
  }
  return report;
}

void print(const Json& report) {
  std::vector<std::vector<std::string>> rows;
  for (const Json& classes : report.value("classes", Json::array())) {
    if (!rows.empty()) rows.emplace_back();
    for (const Json& guess : classes) {
      rows.push_back({formatted("%5.1f%%", 100 * guess["probability"].get<double>()),
                      formatted("%4.0f", guess["index"]), guess["label"]});
    }
  }
  print_table(std::exchange(rows, {}));
  for (const Json& output : report["outputs"]) {
    if (report.contains("classes") && !output.contains("file")) continue;
    std::string contents = output.value("file", "");
    for (size_t index = 0; const Json& number : output.value("values", Json::array()))
      contents += index++ < kNumbersShown ? formatted("%g ", number) : "...";
    rows.push_back({output["name"], output["type"], shape_text(output), contents});
  }
  print_table(rows);
}

}  // namespace

void run(const Options& options) {
  const Session session = options.start(options.load());
  const bool runs_each = session.model.inputs().size() == 1 && options.inputs.size() > 1;
  Json reports = Json::array();
  for (size_t index = 0; index < (runs_each ? options.inputs.size() : 1); ++index) {
    const fs::path folder = runs_each
                                ? fs::path(options.output) / file_name(index, fs::path(options.inputs[index]).stem())
                                : fs::path(options.output);
    const Json report =
        run_once(session, runs_each ? std::vector{options.inputs[index]} : options.inputs, folder, options);
    if (options.prints_json) {
      reports.push_back(report);
    } else {
      if (runs_each) print_line(options.inputs[index]);
      print(report);
    }
  }
  if (options.prints_json) print_json({{"precision", session.model.info().precision}, {"runs", reports}});
  if (options.checks && !options.prints_json) print_line("Every node agrees with the reference backend.");
}

}  // namespace weebill::tools
