#include <map>

#include "tools/command/inputs.h"
#include "tools/command/report.h"

namespace weebill::tools {

namespace {

/// A label of several lines, in DOT's quotes. Graphviz would read an ampersand as the start of an entity.
std::string label(std::initializer_list<std::string> lines) {
  std::string text;
  for (const std::string& line : lines) {
    if (!text.empty()) text += "\\n";
    for (const char letter : printable(line))
      text += letter == '&'                     ? "&amp;"
              : letter == '"' || letter == '\\' ? std::string{'\\', letter}
                                                : std::string{letter};
  }
  return "label=\"" + text + "\"";
}

void draw(const Session& session) {
  const weebill_session_info graph = session.describe();
  std::map<uint32_t, std::string> writers;
  const auto add = [&](const std::string& id, const std::string& attributes, std::span<const uint32_t> reads,
                       std::span<const uint32_t> writes) {
    std::printf("  %s [%s];\n", id.c_str(), attributes.c_str());
    for (const uint32_t value : reads) {
      if (writers.contains(value)) std::printf("  %s -> %s;\n", writers[value].c_str(), id.c_str());
    }
    for (const uint32_t value : writes) writers[value] = id;
  };
  const auto typed = [](const weebill_tensor& tensor) {
    return facts_of_number(tensor.type).numpy_name + (" " + shape_text(describe(tensor)));
  };
  const auto port = [&](const weebill_tensor& tensor) {
    return "shape=ellipse, " + label({tensor.name, typed(tensor)});
  };
  std::puts("digraph model {\n  node [shape=box];");
  for (size_t index = 0; const weebill_tensor& input : session.model.inputs()) {
    add("input" + std::to_string(index), port(input), {}, {graph.input_values + index, 1});
    ++index;
  }
  for (size_t index = 0; const weebill_node& node : std::span(graph.nodes, graph.node_count)) {
    add("node" + std::to_string(index++), label({node.op, node.origin.name, typed(node.result)}),
        {node.inputs, node.input_count}, {node.outputs, node.output_count});
  }
  for (size_t index = 0; const weebill_tensor& output : session.model.outputs()) {
    add("output" + std::to_string(index), port(output), {graph.output_values + index, 1}, {});
    ++index;
  }
  std::puts("}");
}

/// What only a run tells. A model may refuse the sample inputs, and is described all the same.
Json measure(const Session& session, const Options& options) {
  try {
    const Inputs inputs = sample_inputs(session.model, options);
    set_inputs(session, inputs);
    session.run();
  } catch (const Error& error) {
    if (!options.shapes.empty() || !options.inputs.empty()) throw;
    return {{"flops", nullptr}, {"arena_bytes", nullptr}, {"not_run", error.what()}};
  }
  const weebill_session_info graph = session.describe();
  double flops = 0;
  for (const weebill_node& node : std::span(graph.nodes, graph.node_count)) flops += node.flops;
  return {{"flops", flops}, {"arena_bytes", graph.arena_bytes}};
}

/// What is not text is given by its size.
Json metadata_of(const Model& model) {
  // An ordered object would take quadratic time to fill.
  nlohmann::json entries = nlohmann::json::object();
  for (const auto& [key, value, size] : model.metadata()) {
    const std::string text(value, size);
    const bool is_text = text.find('\0') == std::string::npos && Json::parse(json_text(text)) == text;
    entries.emplace(key, is_text ? nlohmann::json(text) : nlohmann::json{{"bytes", size}});
  }
  return entries;
}

void print_metadata(const Json& entries) {
  constexpr size_t kLongest = 100;
  std::vector<std::vector<std::string>> rows;
  for (const auto& entry : entries.items()) {
    const std::string text = entry.value().is_string() ? entry.value().get<std::string>() : "";
    const size_t end = std::min(text.find_first_of("\r\n"), kLongest);
    const std::string size = with_unit(
        entry.value().is_string() ? static_cast<double>(text.size()) : entry.value()["bytes"].get<double>(), "B");
    rows.push_back({entry.key().substr(0, kLongest), !entry.value().is_string() ? "(" + size + ", not text)"
                                                     : end < text.size() ? text.substr(0, end) + "... (" + size + ")"
                                                                         : text});
  }
  if (!rows.empty()) print_line("Metadata");
  print_table(rows);
}

Json summarize(const Session& session) {
  const weebill_model_info& info = session.model.info();
  Json report = {{"format", info.format}, {"inputs", Json::array()}, {"outputs", Json::array()}};
  for (const weebill_tensor& input : session.model.inputs()) report["inputs"].push_back(describe(input));
  for (const weebill_tensor& output : session.model.outputs()) report["outputs"].push_back(describe(output));
  std::map<std::string, size_t> operators;
  for (const weebill_operator& op : std::span(info.operators, info.operator_count)) ++operators[op.type];
  std::map<std::string, size_t> nodes;
  const weebill_session_info graph = session.describe();
  for (const weebill_node& node : std::span(graph.nodes, graph.node_count)) ++nodes[node.op];
  report.update({{"metadata", metadata_of(session.model)},
                 {"operators", operators},
                 {"nodes", nodes},
                 {"weight_bytes", info.weight_bytes},
                 {"unsupported", nullptr}});
  return report;
}

void print(const Json& report) {
  print_line("Format: " + report["format"].get<std::string>());
  for (const auto& [key, title] : {std::pair{"inputs", "Inputs"}, {"outputs", "Outputs"}}) {
    std::vector<std::vector<std::string>> rows;
    for (const Json& port : report[key]) {
      rows.push_back({port["name"], port["type"], shape_text(port),
                      port.contains("scale")
                          ? "scale " + number_text(port["scale"], true) + ", zero point " + port["zero_point"].dump()
                          : "",
                      port.contains("alias") ? "alias " + port.value("alias", "") : ""});
    }
    print_line(title);
    print_table(rows);
  }
  print_metadata(report["metadata"]);
  for (const auto& [key, title] :
       {std::pair{"operators", "Operators in the file, all supported"}, {"nodes", "Nodes that run"}}) {
    std::vector<std::vector<std::string>> rows;
    for (const auto& entry : report[key].items()) rows.push_back({formatted("%5.0f", entry.value()), entry.key()});
    print_line(title);
    print_table(rows);
  }
  print_line("Weights: " + with_unit(report["weight_bytes"], "B"));
  if (report.contains("not_run"))
    return print_line("FLOPs and memory need --shape, because with free sizes of 1, " + report.value("not_run", ""));
  print_line("Working memory: " + with_unit(report["arena_bytes"], "B"));
  print_line("One run: " + with_unit(report["flops"], "FLOP"));
}

}  // namespace

void inspect(const Options& options) try {
  Options loading = options;
  loading.is_unoptimized |= options.drawn_graph == "loaded";
  const Session session = options.start(loading.load_to_run());
  const Json measured = measure(session, options);
  if (!options.drawn_graph.empty()) return draw(session);
  Json report = summarize(session);
  report.update(measured);
  options.prints_json ? print_json(report) : print(report);
} catch (const Error& error) {
  if (options.prints_json && error.status == xnn_status_unsupported_parameter)
    print_json({{"unsupported", error.what()}});
  throw;
}

}  // namespace weebill::tools
