// The operators on sequences and optionals.
#include "builder/control_flow.h"
#include "formats/onnx/importer.h"
#include "formats/onnx/operators/operators.h"

namespace weebill::formats::onnx {
namespace {

const Sequence& input_sequence(Call& c) {
  for (size_t index = 1; index < c.inputs.size(); ++index) {
    if (c.importer.compounds.contains(c[index])) refuse("its input ", index, " is no tensor");
  }
  return c.importer.compounds.sequence(c[0]);
}

Tensor result(Call& c, const Sequence& sequence) { return c.importer.compounds.add({{}, sequence}); }

Results splitting(Call& c) {
  const int64_t axis = c.integer("axis", 0);
  const bool keeps_axis = c.flag("keepdims", true);
  if (!c[1] && !keeps_axis) return result(c, Sequence::split(c[0], axis, {}));
  const Tensor given = c[1] ? cast(c[1], Element::kInt64) : c.builder.scalar(1, Element::kInt64);
  if (given.rank() != 0) return result(c, Sequence::split(c[0], axis, ensure_rank(given, 1)));
  const Tensor step = provided(given, less(0, given), "its parts have no length");
  const Tensor length = size_of(c[0], axis);
  return result(c, Sequence::split(c[0], axis, minimum(length - count_to(quotient_up(length, step)) * step, step)));
}

Results mapping(Call& c) {
  Compounds& compounds = c.importer.compounds;
  const Sequence first = compounds.sequence(c[0]);
  Tensor count = first.length();
  for (const Tensor input : c.inputs) {
    if (compounds.contains(input))
      count = provided(count, equal(compounds.sequence(input).length(), count), "its sequences differ in length");
  }
  // Each item's outputs join those of the items before it.
  std::vector<Sequence> outputs;
  const auto map_item = [&](Tensor position, std::vector<Sequence> lists) {
    Tensors inputs;
    for (const Tensor input : c.inputs)
      inputs.push_back(compounds.contains(input) ? compounds.sequence(input).at(position) : input);
    const Tensors items = c.importer.import_nested(c.graph("body"), inputs);
    for (size_t index = 0; index < items.size(); ++index) {
      if (compounds.contains(items[index])) refuse("its body gives a sequence or an optional");
      lists[index] = lists[index].with(items[index]);
    }
    return lists;
  };
  for (const ValueMessage& output : c.graph("body").outputs) {
    if (output.type == 0) unsupported("the outputs of its body have no types");
    outputs.emplace_back(c.builder, element_of(output.type));
  }
  const auto parts_of = [](const std::vector<Sequence>& lists) {
    Tensors parts;
    for (const Sequence& list : lists) std::ranges::copy(list.parts(), std::back_inserter(parts));
    return parts;
  };
  const auto of_parts = [&](std::span<const Tensor> parts) {
    std::vector<Sequence> lists = outputs;
    for (size_t index = 0; Sequence & list : lists) list = list.of_parts(parts.subspan(index++ * Sequence::kParts));
    return lists;
  };
  if (const std::optional<Tensors>& items = first.items(); items && count.is_constant()) {
    for (size_t index = 0; index < items->size(); ++index)
      outputs = map_item(c.builder.scalar(static_cast<double>(index), Element::kInt64), outputs);
  } else {
    outputs = of_parts(repeat(count, {}, parts_of(outputs), [&](Tensor number, const Tensors& carried) {
      const std::vector<Sequence> longer = map_item(number, of_parts(carried));
      for (size_t index = 0; index < outputs.size(); ++index) outputs[index].admit(longer[index]);
      return Iteration{parts_of(longer)};
    }));
  }
  Tensors results;
  for (const Sequence& output : outputs) results.push_back(result(c, output));
  return results;
}

Results optional(Call& c) {
  const Integers type = c.integers("type");
  if (!c[0] && type.size() != 2) refuse("it has neither an input nor a type");
  Compound value = c[0]           ? c.importer.compounds[c[0]]
                   : type[1] != 0 ? Compound{{}, Sequence(c.builder, element_of(type[0]))}
                                  : Compound{c.builder.blank({element_of(type[0])}, {0})};
  value.presence = c.builder.scalar(c[0] ? 1 : 0, Element::kBool);
  return c.importer.compounds.add(value);
}

Results optional_element(Call& c) {
  Compound value = c.importer.compounds[Operand(c[0]).tensor];
  const Tensor presence = std::exchange(value.presence, {});
  if (!presence || assertion(presence, "its optional is empty").is_constant()) return c.importer.compounds.add(value);
  // The assertion counts only if something reads it.
  const auto checked = [&](Tensor x) { return where(assertion(presence, "its optional is empty"), x, x); };
  if (!value.sequence) return checked(value.tensor);
  Tensors parts = value.sequence->parts();
  parts.back() = checked(parts.back());
  return result(c, value.sequence->of_parts(parts));
}

Results has_element(Call& c) {
  const Tensor presence = c.importer.compounds[c[0]].presence;
  return presence ? presence : c.builder.scalar(c[0] ? 1 : 0, Element::kBool);
}

constexpr Translation on_compounds(std::string_view type, Results (*translate)(Call&)) {
  return {type, translate, {}, Halves::kKept, Takes::kCompounds};
}

constexpr Translation kTranslations[] = {
    on_compounds("ConcatFromSequence",
                 [](Call& c) -> Results { return input_sequence(c).join(c.integer("axis", 0), c.flag("new_axis")); }),
    on_compounds("Optional", optional),
    on_compounds("OptionalGetElement", optional_element),
    on_compounds("OptionalHasElement", has_element),
    on_compounds("SequenceAt", [](Call& c) -> Results { return input_sequence(c).at(c[1]); }),
    {"SequenceConstruct",
     [](Call& c) -> Results { return result(c, {c.builder, c[0].element(), c.inputs}); },
     {},
     Halves::kKept},
    {"SequenceEmpty", [](Call& c) -> Results { return result(c, {c.builder, c.element("dtype", Element::kFloat)}); }},
    on_compounds("SequenceErase", [](Call& c) -> Results { return result(c, input_sequence(c).without(c[1])); }),
    on_compounds("SequenceInsert", [](Call& c) -> Results { return result(c, input_sequence(c).with(c[1], c[2])); }),
    on_compounds("SequenceLength", [](Call& c) -> Results { return input_sequence(c).length(); }),
    on_compounds("SequenceMap", mapping),
    {"SplitToSequence", splitting, {}, Halves::kKept},
};

}  // namespace

Translations sequence_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
