// The recurrent layers. An integer one works in real numbers too, and rounds its states as the file says.
#include "builder/recurrent.h"

#include "formats/tflite/call.h"

namespace weebill::formats::tflite {
namespace {

/// One direction of a layer.
struct Pass {
  /// [steps, batch, channels]. The second may be none.
  Tensor sequence;
  Tensor auxiliary = {};
  bool is_backward = false;
};

Tensor state_of(const Call& c, size_t input) {
  if (!c.is_state(input)) refuse("its states must be variables");
  return c.stored(input);
}

/// Runs a cell from the variables that are those inputs, and leaves its last states in them.
Tensor run(Call& c, const Pass& pass, Tensor steps, std::initializer_list<std::pair<size_t, int64_t>> inputs_and_widths,
           const Cell& cell) {
  Tensors states;
  for (const auto& [input, width] : inputs_and_widths)
    states.push_back(reshape(state_of(c, input), concatenate({size_of(steps, 1), c.builder.list({width})})));
  const Tensors results = recur(steps, states, cell, pass.is_backward);
  for (size_t index = 1; const auto& [input, width] : inputs_and_widths)
    c.save(reshape(results[index++], shape_of(c.stored(input))), input);
  return results[0];
}

Tensor sigmoid(Tensor x) { return unary(xnn_unary_sigmoid, x); }

template <class Options>
Tensor lstm(Call& c, const Pass& pass) {
  constexpr bool kHasTwoWays = std::is_same_v<Options, schema::BidirectionalSequenceLSTM>;
  // Where each kind of input begins. There are four of each, for the gates: input, forget, memory and output. But the
  // memory gate has no peephole, the projection has weights and a bias, and there are two states.
  const size_t input_weights = pass.is_backward ? 18 : 1;
  const size_t recurrent = input_weights + 4;
  const size_t peepholes = input_weights + 8;
  const size_t biases = input_weights + 11;
  const size_t projection = input_weights + 15;
  const size_t states = !kHasTwoWays ? 18 : pass.is_backward ? 37 : 35;
  const size_t norm_scales = kHasTwoWays ? c.inputs.size() : 20;
  const size_t auxiliary_weights = pass.is_backward ? 44 : 40;
  // An integer LSTM keeps its sums in 16 bits, of which 12 are a fraction.
  constexpr float kLargestSum = 8;
  const auto& options = c.options<Options>();
  const int64_t units = c.stored(input_weights + 1).size(0);
  const int64_t outputs = c.stored(recurrent + 1).size(1);
  const auto require_sizes = [&](size_t first, size_t count, const Integers& sizes) {
    for (size_t index = first; index < first + count; ++index) {
      if (c.stored(index)) require_shape(joined("its input ", index), c.stored(index), to_shape(sizes));
    }
  };
  require_sizes(input_weights, 4, {units, c.stored(input_weights + 1).size(1)});
  require_sizes(recurrent, 4, {units, outputs});
  require_sizes(peepholes, 3, {units});
  require_sizes(biases, 4, {units});
  require_sizes(projection, 1, {outputs, units});
  require_sizes(projection + 1, 1, {outputs});
  require_sizes(norm_scales, 4, {units});
  if (!c.stored(projection) && outputs != units)
    refuse("it has ", units, " units and ", outputs, " outputs, and no projection");

  const bool normalizes = static_cast<bool>(c.stored(norm_scales + 1));
  const auto weights = [&](size_t index) {
    if (!c.stored(index)) return Tensor();
    const bool adds_to_input = index >= biases && index < projection && !normalizes;
    return adds_to_input ? c.bias(index, 0, index - biases + input_weights, true) : c.weights(index, 0, true);
  };
  const bool has_input_gate = static_cast<bool>(c.stored(input_weights));
  const auto by_gate = [&](size_t first) {
    return std::array{weights(first + 3), weights(first + 1), weights(first + 2), weights(first)};
  };
  const auto stacked = [&](size_t first) {
    const std::array<Tensor, 4> gates = by_gate(first);
    return concatenate({gates.begin(), gates.end() - (has_input_gate ? 0 : 1)});
  };
  const auto limit = [](float clip) { return clip > 0 ? Clamp{-clip, clip} : Clamp{}; };
  const Activation squash = [&](Tensor x) { return activate(options.activation(), x); };
  const LstmCell cell{
      .has_input_gate = has_input_gate,
      .recurrent = stacked(recurrent),
      .gate = sigmoid,
      .candidate = squash,
      .squash = squash,
      .has_usual_activations = options.activation() == schema::Activation::TANH,
      .peepholes = {weights(peepholes + 2), weights(peepholes + 1), {}, weights(peepholes)},
      .norm_scales = by_gate(norm_scales),
      .norm_biases = by_gate(biases),
      .projection = weights(projection),
      .projection_bias = weights(projection + 1),
      .sum_clamp = limit(c.encoding(states + 1).element == Element::kInt16 && !normalizes ? kLargestSum : 0),
      .memory_clamp = limit(options.cell_clip()),
      .projection_clamp = limit(options.projection_clip()),
      .output_type = c.encoding(states).type(),
      .memory_type = c.encoding(states + 1).type()};
  Tensor steps = fully_connect(pass.sequence, stacked(input_weights), normalizes ? Tensor() : stacked(biases));
  if (pass.auxiliary)
    steps = steps + ensure_shape(fully_connect(pass.auxiliary, stacked(auxiliary_weights)), shape_of(steps));
  return run(c, pass, steps, {{states, outputs}, {states + 1, units}}, cell);
}

/// A direction's inputs are its weights, its recurrent weights, its bias and its state.
template <class Options>
Tensor rnn(Call& c, const Pass& pass) {
  const size_t first = pass.is_backward ? 5 : 1;
  Tensor steps = fully_connect(pass.sequence, c.weights(first, 0, true), c[first + 2]);
  if (pass.auxiliary)
    steps = steps + ensure_shape(fully_connect(pass.auxiliary, c.weights(pass.is_backward ? 11 : 10, 0, true)),
                                 shape_of(steps));
  const int64_t units = c.stored(first).size(0);
  require_shape("its matrix of recurrent weights", c.stored(first + 1), to_shape({units, units}));
  const Tensor recurrent = c.weights(first + 1, 0, true);
  return run(c, pass, steps, {{first + 3, units}}, [&](Tensor step, const Tensors& states) {
    return Tensors{activate(c.options<Options>().activation(), step + fully_connect(states[0], recurrent))};
  });
}

using Layer = Tensor (*)(Call&, const Pass&);

/// Between the file's order of axes and the one in which time comes first.
template <class Options>
Tensor swapped(const Call& c, Tensor x) {
  return c.options<Options>().is_time_major() ? ensure_rank(x, 3) : transpose(x, {1, 0, 2});
}

Tensor one_step(Call& c, Layer layer) {
  return c[0].shape().has_rank(3) ? layer(c, {c[0]}) : squeeze(layer(c, {expand_dims(ensure_rank(c[0], 2), {0})}), {0});
}

template <class Options>
Tensor one_way(Call& c, Layer layer) {
  return swapped<Options>(c, layer(c, {swapped<Options>(c, c[0])}));
}

/// An auxiliary input that has no weights of its own is the backward direction's sequence.
template <class Options>
Tensors both_ways(Call& c, Layer layer, size_t auxiliary_input, size_t its_weights) {
  const auto is_given = [&](size_t input) { return c.stored(input) && c.stored(input).shape().elements() != 0; };
  const Tensor sequence = swapped<Options>(c, c[0]);
  const Tensor other = is_given(auxiliary_input) ? swapped<Options>(c, c[auxiliary_input]) : Tensor();
  const Tensor auxiliary = is_given(its_weights) ? other : Tensor();
  const Tensors outputs = {swapped<Options>(c, layer(c, {sequence, auxiliary})),
                           swapped<Options>(c, layer(c, {other && !auxiliary ? other : sequence, auxiliary, true}))};
  return c.options<Options>().merges_outputs() ? Tensors{concatenate(outputs, 2)} : outputs;
}

/// Its inputs are the step, the last output, weights for both, a bias and the memory. It gives the new output and
/// memory, and two tensors that it works in.
Tensors basic_lstm(Call& c) {
  const Tensor both = concatenate({c[0], c[1]}, -1);
  const Tensor sums = fully_connect(both, c.weights(2, 0, true), c.bias(3, 0, 2, true));
  const Tensors gates = split(sums, -1, 4);
  const Tensor memory = sigmoid(gates[0]) * unary(xnn_unary_tanh, gates[1]) + sigmoid(gates[2]) * c[4];
  const Tensor output = sigmoid(gates[3]) * unary(xnn_unary_tanh, memory);
  for (const auto& [input, state] : {std::pair{1, output}, {4, memory}}) {
    if (c.is_state(input)) c.save(real(convert(state, c.encoding(input).type())), input);
  }
  return {output, memory, both, sums};
}

/// Each filter remembers its last few features. Its inputs are the step, the weights of features and of time, a bias
/// and that memory.
Results svdf(Call& c) {
  const auto& options = c.options<schema::SVDF>();
  // LiteRT's integer kernel leaves the activation to the output's range.
  if (c.stored(0).type().is_float()) c.fused<schema::SVDF>();
  const Tensor times = ensure_rank(c.weights(2, 0, true), 2);
  if (options.rank() < 1 || times.size(0) % options.rank() != 0)
    refuse("its rank of ", options.rank(), " doesn't divide its ", times.size(0), " filters");
  const Tensor features =
      real(convert(fully_connect(ensure_rank(c[0], 2), c.weights(1, 0, true)), c.encoding(4).type()));
  const Tensor old = reshape(state_of(c, 4), concatenate({size_of(features, 0), shape_of(times)}));
  const Tensor memory = concatenate({slice(old, 2, 1), expand_dims(features, {2})}, 2);
  c.save(reshape(memory, shape_of(c.stored(4))), 4);
  const Tensor y =
      reduce(Reduction::kSum, reshape(memory * times, {0, times.size(0) / options.rank(), -1}), {2}, false);
  const Tensor bias = c.bias(3, 4, 2, true);
  return bias ? y + ensure_shape(bias, size_of(y, 1)) : y;
}

}  // namespace

Translations recurrent_operators() {
  using TwoWayLstm = schema::BidirectionalSequenceLSTM;
  using TwoWayRnn = schema::BidirectionalSequenceRNN;
  using OneWayLstm = schema::UnidirectionalSequenceLSTM;
  static constexpr Translation kRows[] = {
      {"BIDIRECTIONAL_SEQUENCE_LSTM",
       {1, 3},
       [](Call& c) -> Results { return both_ways<TwoWayLstm>(c, lstm<TwoWayLstm>, 39, 41); }},
      {"BIDIRECTIONAL_SEQUENCE_RNN",
       {1, 3},
       [](Call& c) -> Results { return both_ways<TwoWayRnn>(c, rnn<TwoWayRnn>, 9, 10); }},
      {"LSTM",
       {1, 4},
       [](Call& c) {
         return c.options<schema::LSTM>().is_basic() ? Results(basic_lstm(c)) : one_step(c, lstm<schema::LSTM>);
       }},
      {"RNN", {1, 3}, [](Call& c) -> Results { return one_step(c, rnn<schema::RNN>); }},
      {"SVDF", {1, 4}, svdf},
      {"UNIDIRECTIONAL_SEQUENCE_LSTM",
       {1, 4},
       [](Call& c) -> Results {
         if (c.options<OneWayLstm>().is_diagonal()) unsupported("its recurrent weights are diagonal");
         return one_way<OneWayLstm>(c, lstm<OneWayLstm>);
       }},
      {"UNIDIRECTIONAL_SEQUENCE_RNN",
       {1, 3},
       [](Call& c) -> Results { return one_way<schema::SequenceRNN>(c, rnn<schema::SequenceRNN>); }},
  };
  return kRows;
}

}  // namespace weebill::formats::tflite
