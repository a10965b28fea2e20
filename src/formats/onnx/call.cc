#include "formats/onnx/call.h"

#include <algorithm>

#include "formats/onnx/operators/operators.h"
#include "formats/onnx/tensors.h"

namespace weebill::formats::onnx {

const AttributeMessage* Call::find(std::string_view name) {
  unread_.erase(name);
  return attributes_.contains(name) ? attributes_.at(name) : nullptr;
}

const AttributeMessage& Call::required(std::string_view name) {
  const AttributeMessage* attribute = find(name);
  if (attribute == nullptr) refuse("it lacks the attribute ", name);
  return *attribute;
}

const GraphMessage& Call::graph(std::string_view name) {
  const std::vector<GraphMessage>& graphs = required(name).graphs;
  if (graphs.size() != 1) refuse("its ", name, " is no graph");
  return graphs[0];
}

// A writer may leave out a number that is 0.
int64_t Call::integer(std::string_view name, int64_t fallback) {
  const AttributeMessage* attribute = find(name);
  return attribute == nullptr ? fallback : attribute->integers.empty() ? 0 : attribute->integers[0];
}

float Call::real(std::string_view name, float fallback) {
  const AttributeMessage* attribute = find(name);
  return attribute == nullptr ? fallback : attribute->floats.empty() ? 0 : attribute->floats[0];
}

Integers Call::integers(std::string_view name, const Integers& fallback) {
  const AttributeMessage* attribute = find(name);
  return attribute == nullptr ? fallback : attribute->integers;
}

Element Call::element(std::string_view name, Element fallback) {
  const int64_t type = integer(name, 0);
  if (type == 0 && fallback == Element::kNone) refuse("it lacks the attribute ", name);
  return type == 0 ? fallback : element_of(type);
}

size_t Call::choice(std::string_view name, std::initializer_list<std::string_view> choices) {
  const AttributeMessage* attribute = find(name);
  if (attribute == nullptr || attribute->strings.empty() || attribute->strings[0].empty()) return 0;
  const auto* found = std::ranges::find(choices, attribute->strings[0]);
  if (found == choices.end()) unsupported("its ", name, " is \"", attribute->strings[0], "\", which is not supported");
  return found - choices.begin();
}

Tensor Call::list(std::string_view name, size_t input) {
  return find(name) != nullptr ? builder.list(integers(name)) : (*this)[input];
}

void Call::ignore(std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) find(name);
}

Tensor Call::as(std::string_view type, Tensors other_inputs, int64_t in_opset) {
  const Translation* const translation = registry().find("", type, in_opset);
  if (translation == nullptr) unsupported("its opset, ", in_opset, ", is not supported");
  std::swap(inputs, other_inputs);
  std::swap(opset, in_opset);
  const Tensor result = translation->translate(*this)[0];
  inputs = std::move(other_inputs);
  opset = in_opset;
  return result;
}

void Call::refuse_unread_attributes() const {
  if (!unread_.empty()) unsupported("its attribute ", unread_.begin()->first, " is not supported");
}

}  // namespace weebill::formats::onnx
