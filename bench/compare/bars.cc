#include "bench/compare/bars.h"

#include <weebill.h>

#include <cstdio>
#include <stdexcept>

#include "bench/compare/libraries.h"
#include "bench/compare/models.h"
#include "bench/compare/operators.h"
#include "bench/models/many_nodes.h"
#include "dispatch/cpu.h"

namespace weebill::bench {
namespace {

constexpr const char* kOtherShapes[] = {"160/w0.75", "96/w1.3/b3", "250/w0.35", "127/w0.5/b2", "320/w1.4", "193/b4"};

/// How a figure is printed and judged.
struct Unit {
  const char* symbol;
  double scale;
  int decimals;
  bool is_ceiling = false;
};
constexpr Unit kRatio = {"x", 1, 2};
constexpr Unit kShare = {"%", 100, 1};
constexpr Unit kCost = {"%", 100, 2, true};
constexpr Unit kGrowth = {"x", 1, 1, true};
constexpr Unit kMegabytes = {"M", 1e-6, 2, true};
constexpr Unit kCount = {" ", 1, 0, true};

void show(const std::string& measure, double figure, const Unit& unit, std::optional<double> bar,
          const std::string& detail = "") {
  std::printf("  %-58s %7.*f%s", measure.c_str(), unit.decimals, figure * unit.scale, unit.symbol);
  if (bar) {
    const bool met = unit.is_ceiling ? figure <= *bar : figure >= *bar;
    std::printf("  %s %5.*f%s  %-6s", unit.is_ceiling ? "<=" : ">=", unit.decimals, *bar * unit.scale, unit.symbol,
                met ? "met" : "MISSED");
  } else {
    std::printf("  %-17s", "no bar");
  }
  std::printf("  %s\n", detail.c_str());
}

bool has_vnni() { return can_use(Isa::kAvx512Vnni) || can_use(Isa::kAvxVnni); }

class Bars {
 public:
  explicit Bars(const Options& options) : options_(options) {}

  void fp32() const {
    ModelPair models("v2/f32", 1, options_.subject);
    const ModelResult result = race_models(models, rules(3));
    show("v2/f32, 1 thread", result.ratio, kRatio, 1.20, result.times());
    show_share(result, 0.68);
    show_ratio("v2/f32", 2, 1.15, 4);
    show_ratio("v2/f32/reuse", 1, {});

    const size_t before = allocation_count();
    models.ours.run();
    show("v2/f32, allocations in a run", static_cast<double>(allocation_count() - before), kCount, 0);

    const auto refresh = [&] {
      models.ours.reshape();
      models.ours.setup();
    };
    const std::vector<Laps> refreshes = race({[&] { models.ours.run(); }, refresh}, rules(0.5));
    show("v2/f32, unchanged reshape and setup, as a share of a run", speedup(refreshes[0], refreshes[1]), kCost, 0.01);

    const auto prepare = [](Model& model) {
      return [&model] {
        model.create();
        model.reshape();
      };
    };
    const std::vector<Laps> laps = race({prepare(models.ours), prepare(models.peer)}, rules(1));
    show("v2/f32, create, reshape and delete", speedup(laps[0], laps[1]), kRatio, 1,
         describe_times(median(laps[0]), median(laps[1])));
  }

  void shapes() const {
    for (const char* shape : kOtherShapes) show_ratio(std::string("v2/f32/") + shape, 1, 1.10);
  }

  void capped() const {
    std::optional<double> bar;
    if (best_isa() == Isa::kAvx2) bar = 0.65;
    if (best_isa() == Isa::kAvx) bar = 0.60;
    if (best_isa() == Isa::kSse2) bar = 0.50;
    const ModelResult result = race_models({"v2/f32", 1, options_.subject}, rules(2));
    show("v2/f32, 1 thread", result.ratio, kRatio, {}, result.times());
    show_share(result, bar);
  }

  void int8() const {
    const bool vnni = has_vnni();
    show_ratio("v2/qc8", 1, vnni ? 1.7 : 1.6, 2);
    show_ratio("v2/qc8", 2, vnni ? 1.7 : 1.6, 3);
    for (const char* shape : kOtherShapes) show_ratio(std::string("v2/qc8/") + shape, 1, 1.5);
    show_ratio("v2/qu8", 1, vnni ? 2 : 1.5);
  }

  void networks() const {
    for (const char* name : {"v1/f32", "v3/f32"}) show_ratio(name, 1, 1.15, 2);
    for (const char* name : {"v1/f16", "v2/f16", "v3/f16", "v1/qc8", "v3/qc8", "v1/qu8", "v3/qu8"}) {
      show_ratio(name, 1, {}, 0.7);
    }
  }

  void graph() const {
    const ModelResult result = race_models({"v2/f32/graph", 1, options_.subject}, rules(3));
    show("v2/f32/graph, 1 thread", result.ratio, kRatio, 1.25, result.times());
    show_share(result, 0.75, "v2/f32/graph");
    show_ratio("v2/f32/graph", 2, 1.25, 4);
    for (const char* shape : kOtherShapes) show_ratio(std::string("v2/f32/graph/") + shape, 1, 1.25);
    for (const size_t threads : {1, 2}) show_ratio("v2/qc8/graph", threads, has_vnni() ? 1.8 : 1.6, 1.0 + threads);
    for (const char* name : {"v1/f32/graph", "v3/f32/graph"}) show_ratio(name, 1, 1.2, 2);

    const ModelSpec spec("v2/f32/graph");
    const Parameters parameters(spec);
    const Model model(Library::kWeebill, spec, parameters, 1);
    // A runtime's last allocation is its arena, which holds the fused blocks' scratch too.
    show("v2/f32/graph, arena and scratch", static_cast<double>(last_allocation_bytes()), kMegabytes, 2.5e6);
    const size_t before = allocation_count();
    model.run();
    show("v2/f32/graph, allocations in a run", static_cast<double>(allocation_count() - before), kCount, 0);

    for (const bool is_chain : {true, false}) {
      const std::vector<Laps> laps = race(
          {[=] { prepare_many_nodes(10'000, is_chain); }, [=] { prepare_many_nodes(100'000, is_chain); }}, rules(2));
      show(std::string("100,000 nodes beside 10,000, ") + (is_chain ? "in a chain" : "side by side"),
           speedup(laps[0], laps[1]), kGrowth, 15, describe_times(median(laps[1]), median(laps[0])));
    }
  }

  void matrix() const {
    for (const Case& raced : select_cases("^fully_connected/f32/square_")) show_limit(raced, 0.85);
    for (const Case& raced : select_cases("^fully_connected/(qd8_)?f32(_q..w)?/one_row_large")) show_limit(raced, 0.80);
  }

  bool operators() const {
    const OperatorRatios ratios = race_cases(select_cases(options_.filter),
                                             {options_.seconds.value_or(0.08), options_.threads}, options_.subject);
    const auto show_mean = [](const std::string& name, const std::vector<double>& of, double bar) {
      show(name + ", geometric mean of " + std::to_string(of.size()), geometric_mean(of), kRatio, bar);
    };
    std::vector<double> family_means;
    for (const auto& [family, members] : ratios.by_family) {
      show_mean(family, members, 0.95);
      family_means.push_back(geometric_mean(members));
    }
    if (family_means.size() > 1) {
      show_mean("all cases", ratios.all, 1.15);
      show_mean("all families", family_means, 1.15);
    }
    return ratios.failures == 0;
  }

 private:
  RaceRules rules(double seconds, size_t threads = 1) const {
    return model_rules(options_.seconds.value_or(seconds), threads);
  }

  void show_ratio(const std::string& name, size_t threads, std::optional<double> bar, double seconds = 1) const {
    const ModelResult result = race_models({name, threads, options_.subject}, rules(seconds, threads));
    show(name + (threads == 1 ? ", 1 thread" : ", 2 threads"), result.ratio, kRatio, bar, result.times());
  }

  static void show_share(const ModelResult& result, std::optional<double> bar, const std::string& name = "v2/f32") {
    show(name + ", 1 thread, share of the peak", result.share, kShare, bar, result.peak_and_peer());
  }

  void show_limit(const Case& raced, double bar) const {
    const CaseResult result = race_case(raced, rules(0.6), options_.subject);
    show(raced.name, result.share, kShare, bar,
         std::string("of ") + result.limit + "; " + describe_times(result.seconds, result.peer_seconds.value_or(0)));
  }

  const Options& options_;
};

}  // namespace

bool show_bars(const std::string& section, const Options& options) {
  std::printf("\n%s, on %s\n", section.c_str(), weebill_isa());
  const Bars bars(options);
  if (section == "operators") return bars.operators();
  constexpr std::pair<const char*, void (Bars::*)() const> kSections[] = {
      {"fp32", &Bars::fp32},         {"shapes", &Bars::shapes}, {"capped", &Bars::capped}, {"int8", &Bars::int8},
      {"networks", &Bars::networks}, {"matrix", &Bars::matrix}, {"graph", &Bars::graph},
  };
  for (const auto& [name, measure] : kSections) {
    if (section != name) continue;
    (bars.*measure)();
    return true;
  }
  throw std::invalid_argument("there is no section \"" + section + "\": --help lists them");
}

}  // namespace weebill::bench
