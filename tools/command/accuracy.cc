#include <cmath>
#include <optional>

#include "tools/command/inputs.h"
#include "tools/command/metadata.h"
#include "tools/command/report.h"
#include "tools/command/samples.h"
#include "tools/files/file.h"
#include "tools/files/labels.h"
#include "tools/files/truth.h"

namespace weebill::tools {

namespace {

constexpr size_t kRanks = 5;

std::vector<double> scores_of(const Session& session, const Row& paths, const Options& options) {
  if (session.model.inputs().size() != 1) throw Error("accuracy takes models of one input");
  const Inputs inputs = {load_sample(paths, session.model, options)};
  set_inputs(session, inputs);
  check(weebill_reset_session(session.get()));
  session.run();
  std::vector<double> scores = std::make_from_tuple<Array>(session.output(0)).numbers();
  if (scores.empty() || std::ranges::any_of(scores, [](double score) { return std::isnan(score); }))
    throw Error("the model gives no scores, or a NaN");
  return scores;
}

struct Tally {
  size_t samples = 0;
  size_t within_rank[kRanks] = {};
  size_t agreeing = 0;
  double signal = 0;
  double noise = 0;

  void add_truth(const std::vector<Guess>& best, size_t truth) {
    const auto rank = static_cast<size_t>(std::ranges::find(best, truth, &Guess::index) - best.begin());
    for (size_t count = rank; count < kRanks; ++count) ++within_rank[count];
  }

  void add_other(const std::vector<double>& scores, const std::vector<double>& others) {
    if (others.size() != scores.size())
      throw Error("the two models have " + std::to_string(scores.size()) + " and " + std::to_string(others.size()) +
                  " classes");
    agreeing += best_classes(scores, 1)[0].index == best_classes(others, 1)[0].index ? 1 : 0;
    for (size_t index = 0; index < scores.size(); ++index) {
      signal += others[index] * others[index];
      noise += std::pow(scores[index] - others[index], 2);
    }
  }

  double share(size_t count) const { return static_cast<double>(count) / static_cast<double>(samples); }
};

void print(const Tally& tally, const Options& options) {
  Json report = {{"samples", tally.samples}};
  std::vector<std::vector<std::string>> rows = {{"Samples", std::to_string(tally.samples)}};
  const auto add = [&](const std::string& key, const std::string& title, size_t count) {
    report[key] = tally.share(count);
    rows.push_back({title, formatted("%.2f%%", 100 * tally.share(count))});
  };
  for (size_t rank = 1; rank <= kRanks && !options.truth.path.empty(); ++rank)
    add("top" + std::to_string(rank), "Top " + std::to_string(rank), tally.within_rank[rank - 1]);
  if (!options.other_model.empty()) {
    add("agreement", "Same top class", tally.agreeing);
    const double decibels = tally.noise == 0 ? INFINITY : 10 * std::log10(tally.signal / tally.noise);
    report["snr_db"] = decibels;
    rows.push_back({"Signal to noise", formatted("%.1f dB", decibels)});
  }
  options.prints_json ? print_json(report) : print_table(rows);
}

}  // namespace

void accuracy(const Options& options) {
  if (options.truth.path.empty() && options.other_model.empty())
    throw UsageError("accuracy needs --truth or --against");
  const Session session = options.start(options.load_to_run());
  std::optional<Session> other;
  if (!options.other_model.empty())
    other.emplace(Model({options.other_model.c_str(), nullptr, 0, nullptr, options.memory_limit, 0, nullptr}),
                  options.threads);
  const std::vector<std::string> files = files_in(options.source);
  std::vector<size_t> truths;
  Tally tally;
  for (Progress progress("Classifying"); const std::string& file : files) {
    with_sample({file}, [&] {
      const std::vector<double> scores = scores_of(session, {file}, options);
      if (!options.truth.path.empty() && truths.empty()) {
        const Classes classes(find_labels(session.model, scores.size(), options), scores.size(), options.truth);
        truths = parse_truth(read_text(options.truth.path), options.source, files, classes);
      }
      if (!truths.empty()) tally.add_truth(best_classes(scores, kRanks), truths[tally.samples]);
      if (other) tally.add_other(scores, scores_of(*other, {file}, options));
    });
    progress.show(static_cast<double>(++tally.samples) / static_cast<double>(files.size()));
  }
  print(tally, options);
}

}  // namespace weebill::tools
