#include "builder/recurrent.h"
#include "formats/tflite/call.h"

namespace weebill::formats::tflite {
namespace {

/// An integer LSTM works in real numbers too, and rounds its states as the file says.
Results lstm(Call& c) {
  // Where each kind of input begins. There are four of each, for the gates: input, forget, memory and output.
  constexpr size_t kWeights = 1;
  constexpr size_t kRecurrent = 5;
  constexpr size_t kBiases = 12;
  constexpr size_t kNormScales = 20;
  // The memory gate has no peephole, and the projection has weights and a bias.
  constexpr size_t kPeepholes = 9;
  constexpr size_t kProjection = 16;
  // An integer LSTM keeps its sums in 16 bits, of which 12 are a fraction.
  constexpr float kLargestSum = 8;
  const auto& options = c.options<schema::UnidirectionalSequenceLSTM>();
  if (options.is_diagonal()) unsupported("its recurrent weights are diagonal");
  if (c.stored(18).value().source != graph::Source::kState || c.stored(19).value().source != graph::Source::kState)
    refuse("its two states must be variables");
  const int64_t units = c.stored(kWeights + 1).size(0);
  const int64_t outputs = c.stored(kRecurrent + 1).size(1);
  const auto require_sizes = [&](size_t first, size_t count, const Integers& sizes) {
    for (size_t index = first; index < first + count; ++index) {
      if (c.stored(index)) require_shape(joined("its input ", index), c.stored(index), to_shape(sizes));
    }
  };
  require_sizes(kWeights, 4, {units, c.stored(kWeights + 1).size(1)});
  require_sizes(kRecurrent, 4, {units, outputs});
  require_sizes(kPeepholes, 3, {units});
  require_sizes(kBiases, 4, {units});
  require_sizes(kProjection, 1, {outputs, units});
  require_sizes(kProjection + 1, 1, {outputs});
  require_sizes(kNormScales, 4, {units});
  if (!c.stored(kProjection) && outputs != units)
    refuse("it has ", units, " units and ", outputs, " outputs, and no projection");

  const bool normalizes = static_cast<bool>(c.stored(kNormScales + 1));
  const auto weights = [&](size_t index) {
    if (!c.stored(index)) return Tensor();
    const bool adds_to_input = index >= kBiases && index < kProjection && !normalizes;
    return adds_to_input ? c.bias(index, 0, index - kBiases + kWeights, true) : c.weights(index, 0, true);
  };
  const bool has_input_gate = static_cast<bool>(c.stored(kWeights));
  const auto by_gate = [&](size_t first) {
    return std::array{weights(first + 3), weights(first + 1), weights(first + 2), weights(first)};
  };
  const auto stacked = [&](size_t first) {
    const std::array<Tensor, 4> gates = by_gate(first);
    return concatenate({gates.begin(), gates.end() - (has_input_gate ? 0 : 1)});
  };
  const auto limit = [](float clip) { return clip > 0 ? Clamp{-clip, clip} : Clamp{}; };
  const Activation squash = [&](Tensor x) { return activate(options.activation(), x); };
  const LstmCell cell{.has_input_gate = has_input_gate,
                      .recurrent = stacked(kRecurrent),
                      .gate = [](Tensor x) { return unary(xnn_unary_sigmoid, x); },
                      .candidate = squash,
                      .squash = squash,
                      .has_usual_activations = options.activation() == schema::Activation::TANH,
                      .peepholes = {weights(kPeepholes + 2), weights(kPeepholes + 1), {}, weights(kPeepholes)},
                      .norm_scales = by_gate(kNormScales),
                      .norm_biases = by_gate(kBiases),
                      .projection = weights(kProjection),
                      .projection_bias = weights(kProjection + 1),
                      .sum_clamp = limit(c.encoding(19).element == Element::kInt16 && !normalizes ? kLargestSum : 0),
                      .memory_clamp = limit(options.cell_clip()),
                      .projection_clamp = limit(options.projection_clip()),
                      .output_type = c.encoding(18).type(),
                      .memory_type = c.encoding(19).type()};
  const auto swapped = [&](Tensor x) { return options.is_time_major() ? x : transpose(x, {1, 0, 2}); };
  const Tensor steps = fully_connect(swapped(c[0]), stacked(kWeights), normalizes ? Tensor() : stacked(kBiases));
  const auto as_rows = [&](Tensor state, int64_t width) {
    return reshape(state, concatenate({size_of(steps, 1), c.builder.list({width})}));
  };
  const Tensors results = recur(steps, {as_rows(c.stored(18), outputs), as_rows(c.stored(19), units)}, cell);
  for (const size_t index : {0, 1})
    c.builder.save(reshape(results[1 + index], shape_of(c.stored(18 + index))), c.stored(18 + index));
  return swapped(results[0]);
}

}  // namespace

Translations lstm_operators() {
  static constexpr Translation kRows[] = {
      {"UNIDIRECTIONAL_SEQUENCE_LSTM", {1, 4}, lstm},
  };
  return kRows;
}

}  // namespace weebill::formats::tflite
