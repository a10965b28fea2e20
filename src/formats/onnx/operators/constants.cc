// Constant, ConstantOfShape, EyeLike and Range.
#include "builder/indexing.h"
#include "builder/quantized_weights.h"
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
  if (value == nullptr || value->tensors.empty()) return filled(c[0], 0, Element::kFloat);
  const Tensor number = c.importer.constant(value->tensors[0]);
  return cast(expand(as_scalar(whole_bytes(number)), c[0]), plain_element(number));
}

Results eye_like(Call& c) {
  const Tensor x = ensure_rank(c[0], 2);
  return cast(equal(diagonals(size_of(x, 0), size_of(x, 1)), c.builder.list({c.integer("k", 0)})),
              c.element("dtype", x.element()));
}

Results range(Call& c) {
  c.ignore({"stash_type"});
  return apply(graph::kRange, {}, {c[0], c[1], c[2]});
}

constexpr Translation kTranslations[] = {
    {"Constant", constant},
    {"ConstantOfShape", constant_of_shape},
    {"EyeLike", eye_like, {}, Halves::kKept},
    {"Range", range},
};

}  // namespace

Translations constant_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
