// Constant, ConstantOfShape and Range.
#include "formats/onnx/importer.h"
#include "formats/onnx/operators/operators.h"
#include "graph/primitives/range.h"

namespace weebill::formats::onnx {
namespace {

Results constant(Call& c) {
  if (const AttributeMessage* value = c.find("value"); value != nullptr && !value->tensors.empty())
    return c.importer.constant(value->tensors[0]);
  if (const AttributeMessage* value = c.find("sparse_value"); value != nullptr && !value->tensors.empty())
    return c.importer.constant(value->tensors[0]);
  if (c.find("value_float") != nullptr) return c.builder.scalar(c.real("value_float", 0), Element::kFloat);
  if (c.find("value_int") != nullptr) return squeeze(c.builder.list({c.integer("value_int", 0)}), {0});
  if (c.find("value_ints") != nullptr) return c.builder.list(c.integers("value_ints"));
  if (const AttributeMessage* value = c.find("value_floats")) return c.builder.floats(value->floats);
  unsupported("only a tensor of numbers is supported");
}

Results constant_of_shape(Call& c) {
  const AttributeMessage* value = c.find("value");
  const bool is_given = value != nullptr && !value->tensors.empty();
  return expand(
      is_given ? reshape(c.importer.constant(value->tensors[0]), Integers()) : c.builder.scalar(0, Element::kFloat),
      c[0]);
}

Results range(Call& c) {
  c.ignore({"stash_type"});
  return apply(graph::kRange, {}, {c[0], c[1], c[2]});
}

constexpr Translation kTranslations[] = {
    {"Constant", constant},
    {"ConstantOfShape", constant_of_shape},
    {"Range", range},
};

}  // namespace

Translations constant_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
