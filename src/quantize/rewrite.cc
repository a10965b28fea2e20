#include "quantize/rewrite.h"

#include "graph/primitives/convolution.h"
#include "graph/primitives/support/gemm_operands.h"
#include "graph/primitives/unary.h"
#include "microkernels/elementwise/unary.h"
#include "model/refusal.h"
#include "quantize/weights.h"

namespace weebill::quantize {

namespace {

using namespace graph;

using enum Quantization;

bool is_clamp(NodeRef node) { return is_unary(node, xnn_unary_clamp); }

/// kNever for a node that the quantizer leaves alone.
Quantization possible_form(NodeRef node, Element element) {
  const Quantization form = node->op->quantization(node, element);
  return form == kIfAsked || (form == kWeighted && !has_plain_weights(node)) ? kNever : form;
}

bool only_picks(Quantization form) { return form == kSelects || form == kJoins; }

class Rewriter {
 public:
  Rewriter(Graph& source, const std::vector<Statistics>& statistics, const Options& options, Model& target)
      : source_(source),
        statistics_(statistics),
        options_(options),
        target_(target),
        graph_(target.graph),
        facts_(source.values.size()) {}

  Rewrite run() {
    for (size_t index = 0; index < source_.nodes.size(); ++index) choose_form(source_[index]);
    for (size_t index = source_.nodes.size(); index-- > 0;) choose_range(source_[index]);
    require(graph_.copy_from(source_));
    graph_.nodes.truncate(0);
    for (size_t index = 0; index < source_.nodes.size(); ++index) add(source_[index]);
    return std::move(result_);
  }

 private:
  struct Facts {
    /// Of the node that writes it.
    Quantization form = kNever;
    std::vector<NodeRef> readers;

    // What the new graph has of it so far. Its real numbers keep their id.
    ValueId integers = kNoValue;
    bool has_reals = true;
  };

  static bool holds_data(NodeRef node, size_t input) {
    return node.has_input(input) && !node->op->reads_for_shape(input) && !node->op->packs(input) &&
           node.input(input).type == Type{Element::kFloat};
  }

  Quantization form_of(NodeRef node) const { return facts_[node.outputs()[0]].form; }

  void choose_form(NodeRef node) {
    node.for_each_input([&](size_t, ValueId id) { facts_[id].readers.push_back(node); });
    Quantization form =
        node.output().type == Type{Element::kFloat} && !options_.keeps_float(source_.origins[node->number])
            ? possible_form(node, options_.element)
            : kNever;
    const bool needs_range = form != kSelects;
    bool fits = holds_data(node, 0) && (!needs_range || statistics_[node.outputs()[0]].is_usable());
    node.for_each_input([&](size_t input, ValueId id) {
      if (holds_data(node, input)) fits &= form == kWeighted ? statistics_[id].is_usable() : facts_[id].form != kNever;
    });
    for (const ValueId id : node.outputs()) facts_[id].form = fits ? form : kNever;
  }

  Interval range_of(ValueId id) const {
    const auto found = result_.borrowed_ranges.find(id);
    return found == result_.borrowed_ranges.end() ? statistics_[id].range(options_.percentile)
                                                  : Interval{found->second.min, found->second.max};
  }

  /// What a clamp or a selection leaves out needs no steps, and the parts of a concatenation then share one type.
  void choose_range(NodeRef node) {
    const ValueId output = node.outputs()[0];
    if (form_of(node) == kWeighted) choose_gains(node);
    if (node->output_count != 1 || !(only_picks(form_of(node)) || (form_of(node) == kComputes && is_clamp(node))))
      return;
    if (!result_.borrowed_ranges.contains(output) && !statistics_[output].is_usable()) return;
    node.for_each_input([&](size_t input, ValueId id) {
      if (holds_data(node, input) && facts_[id].readers.size() == 1 && !node.input(input).is_kept())
        result_.borrowed_ranges[id] = {range_of(output).low, range_of(output).high};
    });
  }

  /// Before a depthwise convolution, the weights on both sides can give each channel a scale of its own. That also
  /// evens out the weights, which UINT8 needs. A channel is widened only halfway, in ratio, to the tensor's range: the
  /// rest is room for what calibration hasn't seen.
  void choose_gains(NodeRef node) {
    constexpr float kSmallestShare = 1.0F / 256;
    const ValueId id = node.outputs()[0];
    const auto takes_gains = [&](NodeRef reader) {
      return form_of(reader) == kWeighted && reader.is(kConvolution) &&
             reader.attributes<ConvolutionAttributes>().group_input_channels == 1;
    };
    if (node.output().is_kept() || node->clamp.min > 0 || node->clamp.max < 0 ||
        !std::ranges::all_of(facts_[id].readers, takes_gains))
      return;
    const Interval whole = range_of(id);
    for (const Statistics::Channel& channel : statistics_[id].channels()) {
      const float share = std::max(whole.low < 0 ? channel.range.low / whole.low : 0,
                                   whole.high > 0 ? channel.range.high / whole.high : 0);
      result_.gains[id].push_back(1 / std::sqrt(std::clamp(share, kSmallestShare, 1.0F)));
    }
  }

  std::span<const float> gains_of(ValueId id) const {
    return result_.gains.contains(id) ? result_.gains.at(id) : std::span<const float>();
  }

  ValueId add_like(ValueId id, const Type& type) {
    ValueId added = kNoValue;
    require(graph_.add_value({type, source_.values[id].shape}, added));
    return added;
  }

  void convert(NodeRef origin, ValueId from, ValueId to) {
    require(graph_.add_node(kUnary, {xnn_unary_convert, {}}, {from}, {to}));
    graph_.nodes.back().number = origin->number;
  }

  ValueId reals_of(NodeRef reader, ValueId id) {
    if (!std::exchange(facts_[id].has_reals, true)) convert(reader, facts_[id].integers, id);
    return id;
  }

  ValueId integers_of(NodeRef reader, ValueId id) {
    if (facts_[id].integers == kNoValue)
      convert(reader, id, facts_[id].integers = add_like(id, type_for(range_of(id), options_.element)));
    return facts_[id].integers;
  }

  void add(NodeRef node) {
    const Quantization form = form_of(node);
    std::vector<ValueId> inputs(node.inputs().begin(), node.inputs().end());
    node.for_each_input([&](size_t input, ValueId id) {
      inputs[input] = form != kNever && holds_data(node, input) ? integers_of(node, id) : reals_of(node, id);
    });
    if (form == kNever) return require(graph_.add_node_like(node, inputs, {node.outputs().data(), node->output_count}));

    const ValueId first = node.outputs()[0];
    const Type input_type = graph_.values[inputs[0]].type;
    const Type type = form == kSelects ? input_type : type_for(range_of(first), options_.element);
    if (form == kWeighted) {
      inputs.resize(3);
      std::tie(inputs[kFilter], inputs[kBias]) = quantize_weights(
          node, {input_type, gains_of(node.inputs()[0]), gains_of(first), statistics_[node.inputs()[0]]}, target_);
    }
    for (size_t part = 0; form == kJoins && part < inputs.size(); ++part) {
      if (const ValueId given = inputs[part]; graph_.values[given].type != type)
        convert(node, given, inputs[part] = add_like(node.inputs()[part], type));
    }
    std::vector<ValueId> outputs;
    if (is_clamp(node) && type == input_type && clamps_nothing(node, type)) {
      outputs = inputs;
    } else {
      for (const ValueId id : node.outputs()) outputs.push_back(add_like(id, type));
      require(graph_.add_node_like(node, inputs, outputs));
      if (!only_picks(form)) result_.layers[first] = graph_.nodes.size() - 1;
    }
    for (size_t index = 0; const ValueId id : node.outputs()) {
      facts_[id].integers = outputs[index++];
      facts_[id].has_reals = false;
      if (source_.values[id].is_kept()) reals_of(node, id);
    }
  }

  static bool clamps_nothing(NodeRef node, const Type& type) {
    const auto [min, max] = node.attributes<UnaryAttributes>().params.clamp;
    return type.stored({min, max}) == type.stored({});
  }

  Graph& source_;
  const std::vector<Statistics>& statistics_;
  const Options& options_;
  Model& target_;
  Graph& graph_;
  std::vector<Facts> facts_;
  Rewrite result_;
};

}  // namespace

Rewrite rewrite(Graph& source, const std::vector<Statistics>& statistics, const Options& options, Model& target) {
  return Rewriter(source, statistics, options, target).run();
}

}  // namespace weebill::quantize
