// If, Loop and Scan.
#include "builder/control_flow.h"

#include "formats/onnx/importer.h"
#include "formats/onnx/operators/operators.h"

namespace weebill::formats::onnx {
namespace {

/// The values that pass out of a branch or round a loop, as plain tensors.
class Passage {
 public:
  explicit Passage(Compounds& compounds) : compounds_(compounds) {}

  /// The first values set the forms that later ones must have.
  Tensors take_apart(std::span<const Tensor> values) {
    if (forms_.empty())
      std::ranges::transform(values, std::back_inserter(forms_), [&](Tensor value) { return compounds_[value]; });
    if (values.size() != forms_.size())
      refuse("it passes on ", forms_.size(), " values in one place, and ", values.size(), " in another");
    Tensors parts;
    for (size_t index = 0; index < values.size(); ++index) {
      const Compound value = compounds_[values[index]];
      has_widened_ |= forms_[index].admit(value);
      value.take_apart(forms_[index], parts);
    }
    return parts;
  }

  /// Any parts that are left over follow as they are.
  Tensors assemble(std::span<const Tensor> parts) {
    has_widened_ = false;
    Tensors values;
    for (const Compound& form : forms_) values.push_back(compounds_.add(form.assemble(parts)));
    values.insert(values.end(), parts.begin(), parts.end());
    return values;
  }

  /// Whether assemble() last assumed too much.
  bool has_widened() const { return has_widened_; }

 private:
  Compounds& compounds_;
  std::vector<Compound> forms_;
  bool has_widened_ = false;
};

Tensor plain_tensor(Call& c, Tensor x) {
  if (c.importer.compounds.contains(x)) refuse("it has a sequence or an optional in place of a tensor");
  return x;
}

Results branch(Call& c) {
  const GraphMessage& then = c.graph("then_branch");
  const GraphMessage& otherwise = c.graph("else_branch");
  const Tensor condition = c[0];
  if (const std::optional<double> known = condition.number())
    return c.importer.import_nested(*known != 0 ? then : otherwise);
  Passage passage(c.importer.compounds);
  return passage.assemble(choose(
      condition, [&] { return passage.take_apart(c.importer.import_nested(then)); },
      [&] { return passage.take_apart(c.importer.import_nested(otherwise)); }));
}

/// The first `count` outputs of a body, and the rest.
std::pair<Tensors, Tensors> cut(const Tensors& outputs, size_t count) {
  if (outputs.size() < count) refuse("its body gives ", outputs.size(), " values, and needs ", count);
  const auto middle = outputs.begin() + static_cast<ptrdiff_t>(count);
  return {{outputs.begin(), middle}, {middle, outputs.end()}};
}

/// Of the last outputs.
std::vector<PartialShape> declared_shapes(const GraphMessage& body, size_t count) {
  std::vector<PartialShape> shapes;
  for (const ValueMessage& output : std::span(body.outputs).last(count)) shapes.push_back(output.port.shape);
  return shapes;
}

// As in ONNX Runtime, the body's condition counts even where the node has none.
Results loop(Call& c) {
  const GraphMessage& body = c.graph("body");
  c.inputs.resize(std::max<size_t>(c.inputs.size(), 2));
  const std::span<const Tensor> first = std::span(c.inputs).subspan(2);
  if (body.inputs.size() < c.inputs.size())
    refuse("its body takes ", body.inputs.size(), " values, not ", c.inputs.size());
  const auto as_declared = [&](Tensor scalar, size_t input) {
    return body.inputs[input].port.shape.has_rank(1) ? expand_dims(scalar, {0}) : scalar;
  };
  const Tensor yes = c.builder.scalar(1, Element::kBool);
  Passage passage(c.importer.compounds);
  return passage.assemble(
      repeat(plain_tensor(c, c[0]), c[1] ? plain_tensor(c, c[1]) : yes, passage.take_apart(first),
             [&](Tensor number, const Tensors& carried) {
               Tensors inputs = passage.assemble(carried);
               inputs.insert(inputs.begin(), {as_declared(number, 0), as_declared(yes, 1)});
               const auto [next, records] = cut(c.importer.import_nested(body, inputs), inputs.size() - 1);
               for (const Tensor record : records) plain_tensor(c, record);
               return Iteration{passage.take_apart(std::span(next).subspan(1)), plain_tensor(c, next[0]), records,
                                passage.has_widened(), declared_shapes(body, records.size())};
             }));
}

/// An entry of a list that has one for each of `count` sequences, or is missing.
int64_t entry_of(Call& c, std::string_view attribute, size_t index, size_t count) {
  const Integers entries = c.integers(attribute, Integers(count));
  if (entries.size() != count) refuse("its ", attribute, " has ", entries.size(), " entries, not ", count);
  return entries[index];
}

/// The inputs are the states and then the sequences. It takes all their steps, or else the first `count`.
Tensors scan(Call& c, const Tensors& inputs, std::string_view directions, Tensor count = {}) {
  const auto scanned = static_cast<uint64_t>(c.integer("num_scan_inputs", 0));
  if (scanned < 1 || scanned > inputs.size()) refuse("its num_scan_inputs doesn't suit its ", inputs.size(), " inputs");
  const std::pair<Tensors, Tensors> given = cut(inputs, inputs.size() - scanned);
  const Tensors& states = given.first;
  Tensors sequences;
  std::ranges::transform(given.second, std::back_inserter(sequences), in_bytes);
  const auto axis_of = [&](size_t index) { return entry_of(c, "scan_input_axes", index, scanned); };
  const Tensor length = size_of(sequences[0], axis_of(0));
  for (size_t index = 1; index < scanned; ++index)
    sequences[index] = ensure_size(sequences[index], axis_of(index), length);
  if (!count) count = length;
  Tensors results = repeat(count, {}, states, [&](Tensor number, Tensors values) {
    for (size_t index = 0; index < scanned; ++index) {
      const bool is_reversed = entry_of(c, directions, index, scanned) != 0;
      const Tensor step =
          gather(sequences[index], is_reversed ? as_scalar(count) - 1 - number : number, axis_of(index));
      values.push_back(cast(step, given.second[index].element()));
    }
    const Tensors outputs = c.importer.import_nested(c.graph("body"), values);
    for (const Tensor output : outputs) plain_tensor(c, output);
    const auto [next, records] = cut(outputs, states.size());
    return Iteration{next, {}, records, false, declared_shapes(c.graph("body"), records.size())};
  });
  const size_t records = results.size() - states.size();
  for (size_t index = 0; index < records; ++index) {
    Tensor& result = results[states.size() + index];
    Tensor record = in_bytes(result);
    if (entry_of(c, "scan_output_directions", index, records) != 0) record = reverse(record, 0);
    result = cast(move_first_axis(record, entry_of(c, "scan_output_axes", index, records)), result.element());
  }
  return results;
}

/// In opset 8, everything has a first axis for a batch, and the first input may hold the length of each sequence.
Results scan_batch(Call& c) {
  const Tensor batch = size_of(c[1], 0);
  const Tensor longest = size_of(c.inputs.back(), 1);
  return repeat(batch, {}, {}, [&](Tensor number, const Tensors&) {
    Tensors inputs;
    for (const Tensor input : std::span(c.inputs).subspan(1))
      inputs.push_back(gather(ensure_size(input, 0, batch), number));
    Tensors results = scan(c, inputs, "directions", c[0] ? gather(ensure_shape(c[0], batch), number) : Tensor());
    for (size_t index = inputs.size() - c.integer("num_scan_inputs", 0); index < results.size(); ++index)
      results[index] = with_length(results[index], 0, longest);
    return Iteration{.carried = {}, .records = results};
  });
}

constexpr Translation kTranslations[] = {
    {"If", branch},
    {"Loop", loop, {}, Halves::kKept, Takes::kCompounds},
    {"Scan", scan_batch, up_to(8), Halves::kKept},
    {"Scan", [](Call& c) -> Results { return scan(c, c.inputs, "scan_input_directions"); }, since(9), Halves::kKept},
};

}  // namespace

Translations control_flow_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
