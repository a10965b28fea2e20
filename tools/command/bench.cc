#include <algorithm>
#include <chrono>
#include <cmath>

#include "tools/command/inputs.h"
#include "tools/command/outputs.h"
#include "tools/command/report.h"
#include "tools/files/file.h"

namespace weebill::tools {

namespace {

constexpr size_t kFewestRuns = 5;
constexpr size_t kMostRuns = 1'000'000;
constexpr size_t kMostProfiledRuns = 100;

class Stopwatch {
 public:
  double milliseconds() const {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

double percentile(std::vector<double> samples, double percent) {
  const auto place = samples.begin() + std::lround(percent / 100 * static_cast<double>(samples.size() - 1));
  std::ranges::nth_element(samples, place);
  return *place;
}

/// The inputs stay the same, so they suit only an empty cache.
void run_again(const Session& session) {
  if (weebill_cache_length(session.get()) != 0) check(weebill_cut_cache(session.get(), 0));
  session.run();
}

std::vector<double> time_runs(const Session& session, const Options& options) {
  Progress progress("Timing");
  std::vector<double> times;
  const Stopwatch all;
  for (double share = 0; share < 1; progress.show(share)) {
    const Stopwatch one;
    run_again(session);
    times.push_back(one.milliseconds());
    const auto count = static_cast<double>(times.size());
    share = options.runs != 0
                ? count / static_cast<double>(options.runs)
                : std::clamp(all.milliseconds() / 1000 / options.seconds, count / kMostRuns, count / kFewestRuns);
  }
  return times;
}

/// Each node's median. It has a session of its own, so that its clock doesn't slow the timed runs.
Json profile(const Model& model, const Inputs& inputs, size_t runs, const Options& options) {
  const Session session = options.start(model, XNN_FLAG_BASIC_PROFILING);
  set_inputs(session, inputs);
  session.run();
  weebill_session_info graph = session.describe();
  std::vector<std::vector<double>> times(graph.node_count);
  for (Progress progress("Profiling"); !times.empty() && times[0].size() < runs;) {
    run_again(session);
    graph = session.describe();
    for (size_t index = 0; index < graph.node_count; ++index)
      times[index].push_back(static_cast<double>(graph.nodes[index].nanoseconds));
    progress.show(static_cast<double>(times[0].size()) / static_cast<double>(runs));
  }
  Json nodes = Json::array();
  for (const weebill_node& node : std::span(graph.nodes, graph.node_count)) {
    const double nanoseconds = percentile(times[nodes.size()], 50);
    nodes.push_back({{"name", node.origin.name},
                     {"operator", node.origin.type},
                     {"op", node.op},
                     {"backend", node.backend},
                     {"kernel", node.kernel},
                     {"shape", describe(node.result)["shape"]},
                     {"ms", nanoseconds / 1e6},
                     {"gflops", nanoseconds == 0 ? 0 : node.flops / nanoseconds}});
  }
  return nodes;
}

/// In the Trace Event Format, which counts microseconds.
Json trace_of(const Json& nodes) {
  Json events = Json::array();
  double start = 0;
  for (const Json& node : nodes) {
    const double duration = 1000 * node["ms"].get<double>();
    events.push_back({{"name", node["name"]},
                      {"cat", node["op"]},
                      {"ph", "X"},
                      {"ts", start},
                      {"dur", duration},
                      {"pid", 1},
                      {"tid", 1},
                      {"args", node}});
    start += duration;
  }
  return {{"traceEvents", events}};
}

void print(const Json& report) {
  if (report.contains("profile")) {
    double total = 0;
    for (const Json& node : report["profile"]) total += node["ms"].get<double>();
    std::vector<std::vector<std::string>> rows = {
        {"      ms", " share", "GFLOP/s", "op", "backend", "kernel", "output", "node"}};
    for (const Json& node : report["profile"]) {
      rows.push_back({formatted("%8.3f", node["ms"]),
                      formatted("%5.1f%%", total == 0 ? 0 : 100 * node["ms"].get<double>() / total),
                      node["gflops"] == 0 ? "" : formatted("%7.1f", node["gflops"]), node["op"], node["backend"],
                      node["kernel"], shape_text(node), node["name"]});
    }
    print_table(rows);
    print_line("");
  }
  std::string latencies;
  for (const auto& entry : report["latency_ms"].items())
    latencies += (latencies.empty() ? "" : ", ") + entry.key() + formatted(" %.4g ms", entry.value());
  print_table({{"Threads", formatted("%.0f, on ", report["threads"]) + report.value("isa", "") + ", in " +
                               report.value("precision", "")},
               {"Load", formatted("%.4g ms", report["load_ms"])},
               {"First run", formatted("%.4g ms", report["first_run_ms"])},
               {"Latency", latencies + formatted(", in %.0f runs", report["runs"])},
               {"Peak memory", with_unit(report["peak_memory_bytes"], "B") + ", of which " +
                                   with_unit(report["idle_memory_bytes"], "B") + " before loading"}});
}

}  // namespace

void bench(const Options& options) {
  const double idle_bytes = peak_memory_bytes();
  const Stopwatch loading;
  const Session session = options.start(options.load_to_run());
  Json report = {{"load_ms", loading.milliseconds()},
                 {"threads", session.threads()},
                 {"isa", weebill_isa()},
                 {"precision", session.model.info().precision},
                 {"cache", session.model.info().cache}};
  check_output(options.trace, OutputKind::kTrace, options);
  const Inputs inputs = sample_inputs(session.model, options);
  set_inputs(session, inputs);
  const Stopwatch first_run;
  session.run();
  report["first_run_ms"] = first_run.milliseconds();

  const std::vector<double> times = time_runs(session, options);
  report.update(
      {{"runs", times.size()}, {"idle_memory_bytes", idle_bytes}, {"peak_memory_bytes", peak_memory_bytes()}});
  for (const auto& [name, percent] : {std::pair{"min", 0}, {"p50", 50}, {"p90", 90}, {"p99", 99}})
    report["latency_ms"][name] = percentile(times, percent);
  if (options.profiles || !options.trace.empty()) {
    const Json nodes = profile(session.model, inputs, std::min(times.size(), kMostProfiledRuns), options);
    if (options.profiles) report["profile"] = nodes;
    if (!options.trace.empty()) write_file(options.trace, json_text(trace_of(nodes)));
  }
  options.prints_json ? print_json(report) : print(report);
}

}  // namespace weebill::tools
