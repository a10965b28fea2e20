#include "model/state_pairs.h"

#include <set>

#include "graph/primitives/concatenate.h"
#include "graph/primitives/reshape.h"
#include "graph/primitives/unary.h"
#include "model/refusal.h"

namespace weebill {
namespace {

std::string_view symbol_of(const Port& port, size_t axis) {
  return axis < port.symbols.size() ? port.symbols[axis] : std::string_view();
}

/// For each value that a concatenation writes, or a copy of that, its axis.
std::map<graph::ValueId, int64_t> find_joined_axes(graph::Graph& graph) {
  std::map<graph::ValueId, int64_t> axes;
  for (size_t index = 0; index < graph.nodes.size(); ++index) {
    const graph::NodeRef node = graph[index];
    if (const graph::AxisAttributes* joined = node.as(graph::kConcatenate)) axes[node.outputs()[0]] = joined->axis;
    if (node.is(graph::kCopy, graph::kUnary) && axes.contains(node.inputs()[0]))
      axes[node.outputs()[0]] = axes[node.inputs()[0]];
  }
  return axes;
}

/// The free axis along which an output is joined. Failing that, a cache of keys or values is [batch, heads, tokens,
/// channels], or a stack of those. One that is given whole, as an encoder's is, keeps its length and that length's
/// name.
std::optional<size_t> find_token_axis(const StatePair& pair, const std::map<graph::ValueId, int64_t>& joined_axes) {
  if (pair.values.has_tokens_outermost) return 2;
  const auto rank = static_cast<int64_t>(pair.input.shape.least_rank());
  const auto is_free = [&](int64_t axis) {
    return axis >= -rank && axis < rank && pair.input.shape.size(axis) == graph::kUnknown;
  };
  if (const auto joined = joined_axes.find(pair.output.id); joined != joined_axes.end() && is_free(joined->second))
    return (joined->second + rank) % rank;
  const bool is_stack = rank > 4 && pair.input.name.starts_with("past");
  if (pair.values.is_in_place || (rank != 4 && !is_stack) || !is_free(-2)) return {};
  const std::string_view symbol = symbol_of(pair.input, rank - 2);
  const bool grows = (symbol.empty() || symbol != symbol_of(pair.output, rank - 2)) &&
                     pair.input.name.find("encoder") == std::string::npos;
  return grows ? std::optional<size_t>(rank - 2) : std::nullopt;
}

}  // namespace

std::vector<PortPair> find_state_pairs(const Model& model) {
  constexpr std::string_view kPresent = "present";
  std::map<std::string, size_t> inputs;
  for (size_t index = 0; index < model.inputs.size(); ++index) {
    for (const std::string& name : {model.inputs[index].name, model.inputs[index].alias}) inputs.emplace(name, index);
  }
  std::vector<PortPair> pairs;
  for (size_t index = 0; index < model.outputs.size(); ++index) {
    const Port& output = model.outputs[index];
    std::vector<std::string> names;
    // A TFLite signature gives a cache one key on both sides.
    if (output.alias.starts_with("kv_")) names.push_back(output.alias);
    for (const char* past : {"past_key_values", "past"}) {
      if (output.name.starts_with(kPresent)) names.push_back(past + output.name.substr(kPresent.size()));
    }
    const auto found = std::ranges::find_if(names, [&](const std::string& name) { return inputs.contains(name); });
    if (found != names.end()) pairs.emplace_back(index, inputs[*found]);
  }
  if (pairs.empty())
    refuse(
        "no output is named as a cache is, like \"present.0.key\" beside the input \"past_key_values.0.key\": name the "
        "pairs");
  return pairs;
}

void keep_state(Model& model, const std::shared_ptr<Model>& source, std::span<const PortPair> pairs) {
  if (!source->state_pairs.empty()) refuse("the model keeps state already");
  std::set<size_t> outputs;
  std::set<size_t> inputs;
  std::vector<graph::Feedback> values;
  for (const auto& [output_place, input_place] : pairs) {
    if (input_place >= source->inputs.size()) refuse("an input that has an initializer can't be state");
    const Port& input = source->inputs[input_place];
    const Port& output = source->outputs[output_place];
    if (!outputs.insert(output_place).second || !inputs.insert(input_place).second)
      refuse("the output \"", output.name, "\" or the input \"", input.name, "\" is in two pairs");
    const graph::Value& from = source->graph.values[output.id];
    const graph::Value& to = source->graph.values[input.id];
    if (!input.shape.has_rank()) refuse("the input \"", input.name, "\" has no rank, so its first state can't be made");
    if (from.type != to.type || (from.shape.elements() != 0 && graph::shapes_differ(from.shape, input.shape))) {
      refuse("the output \"", output.name, "\" is ", from.type.text().c_str(), " ", from.shape.text().c_str(),
             ", and can't be fed to \"", input.name, "\", which is ", to.type.text().c_str(), " ",
             input.shape.text().c_str());
    }
    values.push_back({input.id, output.id});
  }
  model.source = source;
  model.weights_owner = source->weights_owner;
  model.format = source->format;
  model.operators = source->operators;
  model.metadata = source->metadata;
  model.is_run_only = source->is_run_only;
  model.precision = source->precision;
  model.narrow_gemm = source->narrow_gemm;
  model.allows_winograd = source->allows_winograd;
  model.cache_state = source->cache_state;
  require(model.graph.copy_from(source->graph));
  require(graph::update_caches_in_place(model.graph, values));
  const auto joined_axes = find_joined_axes(source->graph);
  for (size_t index = 0; index < pairs.size(); ++index) {
    StatePair& pair = model.state_pairs.emplace_back(
        StatePair{source->inputs[pairs[index].second], source->outputs[pairs[index].first], values[index]});
    pair.token_axis = find_token_axis(pair, joined_axes);
  }
  for (size_t index = 0; index < source->inputs.size(); ++index) {
    if (!inputs.contains(index)) model.inputs.push_back(source->inputs[index]);
  }
  for (size_t index = 0; index < source->outputs.size(); ++index) {
    if (!outputs.contains(index)) model.outputs.push_back(source->outputs[index]);
  }
  // These keys count places in the lists.
  std::erase_if(model.metadata, [&](const weebill_metadata& entry) {
    const std::string_view key = entry.key;
    return (key.starts_with("weebill.input.") && *inputs.begin() < model.inputs.size()) ||
           (key.starts_with("weebill.output.") && *outputs.begin() < model.outputs.size());
  });
}

}  // namespace weebill
