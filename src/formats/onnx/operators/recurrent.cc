// LSTM, GRU and RNN.
#include "builder/recurrent.h"
#include "builder/quantized_weights.h"
#include "formats/onnx/operators/operators.h"
#include "graph/primitives/gates.h"

namespace weebill::formats::onnx {
namespace {

/// What the layers share. Their inputs begin: the sequence, the weights, the recurrent weights, the bias, the
/// lengths.
class Layer {
 public:
  Layer(Call& call, int64_t gates, std::vector<std::string_view> default_activations)
      : c_(call), names_(std::move(default_activations)) {
    const size_t direction = c_.choice("direction", {"forward", "reverse", "bidirectional"});
    first_is_reversed_ = direction == 1;
    directions_ = direction == 2 ? 2 : 1;
    per_direction_ = names_.size();
    const std::vector<std::string_view> usual = names_;
    if (const AttributeMessage* given = c_.find("activations")) names_ = given->strings;
    has_usual_activations_ = c_.real("clip", INFINITY) == INFINITY && c_[0].type().is_float();
    for (size_t index = 0; index < names_.size(); ++index)
      has_usual_activations_ &= names_[index] == usual[index % per_direction_];
    if (names_.size() % per_direction_ != 0 || names_.empty()) refuse("it has ", names_.size(), " activations");
    ensure_shapes(gates);
  }

  bool has_usual_activations() const { return has_usual_activations_; }

  /// Direction `index` of an input, if it is there.
  Tensor part(size_t input, int64_t index) const { return c_[input] ? pick(c_[input], 0, index) : Tensor(); }

  /// Input 1 or 2. DynamicQuantizeLSTM has a scale and a zero point for each.
  Tensor weights(size_t input, int64_t direction) const {
    if (c_[input].type().is_real()) return part(input, direction);
    const size_t scale = kFirstScale + 2 * (input - 1);
    const Tensor filter =
        with_channel_scales(part(input, direction), part(scale, direction), part(scale + 1, direction), 0);
    if (!filter) unsupported("its weights must be constant bytes, with positive scales");
    return filter;
  }

  Activation activation(int64_t direction, size_t index) const {
    constexpr std::tuple<std::string_view, float, float> kNumbers[] = {
        {"Affine", 1, 0},          {"ScaledTanh", 1, 1},        {"HardSigmoid", 0.2F, 0.5F},
        {"LeakyRelu", 0.01F, NAN}, {"ThresholdedRelu", 1, NAN}, {"Elu", 1, NAN}};
    const size_t place = (direction * per_direction_ + index) % names_.size();
    // The numbers are listed only for the activations that take them.
    float numbers[2] = {};
    size_t next[2] = {};
    const auto take = [&](size_t which, std::string_view attribute, float fallback) {
      const AttributeMessage* given = c_.find(attribute);
      if (!std::isnan(fallback))
        numbers[which] =
            given != nullptr && next[which] < given->floats.size() ? given->floats[next[which]++] : fallback;
    };
    c_.ignore({"activation_alpha", "activation_beta"});
    for (size_t earlier = 0; earlier <= place; ++earlier) {
      for (const auto& [name, alpha, beta] : kNumbers) {
        if (name == names_[earlier]) take(0, "activation_alpha", alpha);
        if (name == names_[earlier]) take(1, "activation_beta", beta);
      }
    }
    const float limit = index == 2 ? INFINITY : c_.real("clip", INFINITY);
    return [name = names_[place], alpha = numbers[0], beta = numbers[1], limit](Tensor x) {
      return activate(name, clamp(x, {-limit, limit}), alpha, beta);
    };
  }

  /// make_cell(direction) gives the cell, and the bias to add to each step. The first states are the inputs from 5 on.
  template <class MakeCell>
  Tensors run(size_t state_count, MakeCell make_cell) const {
    const bool is_batch_major = c_.flag("layout");
    const auto swapped = [&](Tensor x) { return is_batch_major ? transpose(x, {1, 0, 2}) : x; };
    const Tensor sequence = swapped(c_[0]);
    std::vector<Tensors> outputs(state_count + 1);
    for (int64_t direction = 0; direction < directions_; ++direction) {
      Tensors states;
      for (size_t input = 5; input < 5 + state_count; ++input) {
        states.push_back(c_[input]
                             ? pick(swapped(c_[input]), 0, direction)
                             : filled(concatenate({size_of(sequence, 1), size_of(c_[2], 2)}), 0, sequence.element()));
      }
      const auto [cell, bias] = make_cell(direction);
      const Tensors results = recur(fully_connect(sequence, weights(1, direction), bias), states, cell,
                                    first_is_reversed_ || direction == 1, c_[4]);
      for (size_t index = 0; index < results.size(); ++index)
        outputs[index].push_back(expand_dims(results[index], {-3}));
    }
    Tensors joined_outputs;
    for (const Tensors& parts : outputs) {
      const Tensor whole = parts.size() == 1 ? parts[0] : concatenate(parts, -3);
      joined_outputs.push_back(!joined_outputs.empty() ? swapped(whole)
                               : is_batch_major        ? transpose(whole, {2, 0, 1, 3})
                                                       : whole);
    }
    return joined_outputs;
  }

 private:
  static constexpr size_t kFirstScale = 8;

  /// The cells would broadcast an operand that is too small.
  void ensure_shapes(int64_t gates) {
    Builder& builder = c_.builder;
    c_.inputs.resize(std::max(c_.inputs.size(), kFirstScale));
    c_.inputs[0] = ensure_rank(c_[0], 3);
    const bool is_batch_major = c_.flag("layout");
    const Tensor batch = size_of(c_[0], is_batch_major ? 0 : 1);
    const Tensor directions = builder.list({directions_});
    const int64_t stated = c_.integer("hidden_size", 0);
    const Tensor units = stated > 0 ? builder.list({stated}) : size_of(c_[2], 2);
    const Tensor rows = units * static_cast<double>(gates);
    const Tensors state = is_batch_major ? Tensors{batch, directions, units} : Tensors{directions, batch, units};
    const Tensors shapes[] = {{directions, rows, builder.list({-1})},
                              {directions, rows, units},
                              {directions, rows * 2},
                              {batch},
                              state,
                              state,
                              {directions, units * 3}};
    for (size_t input = 1; input < kFirstScale; ++input) {
      if (c_[input]) c_.inputs[input] = ensure_shape(c_[input], concatenate(shapes[input - 1]));
    }
    if (!c_[4]) return;
    const Tensor lengths = cast(c_[4], Element::kInt64);
    const Tensor fit = equal(lengths, minimum(maximum(lengths, 0), size_of(c_[0], is_batch_major ? 1 : 0)));
    c_.inputs[4] = provided(lengths, fit, "a length is negative, or more than the steps");
  }

  Call& c_;
  std::vector<std::string_view> names_;
  size_t per_direction_;
  int64_t directions_;
  bool first_is_reversed_;
  bool has_usual_activations_;
};

Results lstm(Call& c) {
  const Layer layer(c, 4, {"Sigmoid", "Tanh", "Tanh"});
  return layer.run(2, [&](int64_t direction) {
    // The gates lie in the order input, output, forget, memory.
    LstmCell cell{{1, 2, 3, 0},
                  true,
                  c.flag("input_forget"),
                  layer.weights(2, direction),
                  layer.activation(direction, 0),
                  layer.activation(direction, 1),
                  layer.activation(direction, 2),
                  layer.has_usual_activations()};
    if (c[7]) {
      const Tensors peepholes = split(layer.part(7, direction), 0, 3);
      cell.peepholes = {peepholes[1], peepholes[2], {}, peepholes[0]};
    }
    const Tensors biases = c[3] ? split(layer.part(3, direction), 0, 2) : Tensors();
    return std::pair<Cell, Tensor>(cell, c[3] ? biases[0] + biases[1] : Tensor());
  });
}

Results gru(Call& c) {
  const Layer layer(c, 3, {"Sigmoid", "Tanh"});
  const bool resets_last = c.flag("linear_before_reset");
  return layer.run(1, [&](int64_t direction) {
    const Tensor recurrent = layer.part(2, direction);
    const Tensors biases = c[3] ? split(layer.part(3, direction), 0, 2) : Tensors(2);
    const Activation gate = layer.activation(direction, 0);
    const Activation squash = layer.activation(direction, 1);
    if (resets_last && layer.has_usual_activations()) {
      const Cell fused = [=](Tensor step, const Tensors& states) {
        return Tensors{apply(graph::kGates, {graph::GateAttributes::Formula::kGru, {0, 1, 2}},
                             {states[0], step, fully_connect(states[0], recurrent, biases[1])})};
      };
      return std::pair(fused, biases[0]);
    }
    const Tensors weights = split(recurrent, 0, 3);
    const Tensors shifts = c[3] ? split(biases[1], 0, 3) : Tensors(3);
    const Cell cell = [=](Tensor step, const Tensors& states) {
      const Tensors sums = split(step, -1, 3);
      const auto recurrence = [&](size_t index, Tensor state) {
        return fully_connect(state, weights[index], shifts[index]);
      };
      const Tensor update = gate(sums[0] + recurrence(0, states[0]));
      const Tensor reset = gate(sums[1] + recurrence(1, states[0]));
      const Tensor candidate =
          squash(sums[2] + (resets_last ? reset * recurrence(2, states[0]) : recurrence(2, reset * states[0])));
      return Tensors{candidate + update * (states[0] - candidate)};
    };
    return std::pair(cell, biases[0]);
  });
}

Results rnn(Call& c) {
  const Layer layer(c, 1, {"Tanh"});
  return layer.run(1, [&](int64_t direction) {
    const Tensor recurrent = layer.part(2, direction);
    const Activation squash = layer.activation(direction, 0);
    const Cell cell = [=](Tensor step, const Tensors& states) {
      return Tensors{squash(step + fully_connect(states[0], recurrent))};
    };
    const Tensors biases = c[3] ? split(layer.part(3, direction), 0, 2) : Tensors();
    return std::pair(cell, c[3] ? biases[0] + biases[1] : Tensor());
  });
}

constexpr Translation kTranslations[] = {
    {"GRU", gru},
    {"LSTM", lstm},
    {"RNN", rnn},
};

}  // namespace

Translations recurrent_translations() { return kTranslations; }

Results quantized_lstm(Call& c) {
  for (const size_t input : {1, 2}) {
    const Tensor by_outputs = transpose(c[input], {0, 2, 1});
    c.inputs[input] = by_outputs;
  }
  return lstm(c);
}

}  // namespace weebill::formats::onnx
