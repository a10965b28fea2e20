#pragma once

#include <map>
#include <string_view>

#include "builder/expressions.h"
#include "formats/common/registry.h"
#include "formats/onnx/messages.h"

namespace weebill::formats::onnx {

class Importer;

using Attributes = std::map<std::string_view, const AttributeMessage*>;

/// A node that is being translated. It notes which attributes are read, since one that isn't may change the result.
class Call {
 public:
  Call(Importer& of_importer, Builder& with_builder, const NodeMessage& of_node, int64_t in_opset, Tensors given,
       Attributes attributes)
      : importer(of_importer),
        builder(with_builder),
        node(of_node),
        opset(in_opset),
        inputs(std::move(given)),
        attributes_(std::move(attributes)),
        unread_(attributes_) {}

  /// None, for an input that is left out.
  Tensor operator[](size_t index) const { return index < inputs.size() ? inputs[index] : Tensor(); }
  bool wants(size_t output) const { return output < node.outputs.size() && !node.outputs[output].empty(); }

  /// NULL if the node lacks it.
  const AttributeMessage* find(std::string_view name);
  const AttributeMessage& required(std::string_view name);
  const GraphMessage& graph(std::string_view name);
  int64_t integer(std::string_view name, int64_t fallback);
  bool flag(std::string_view name, bool fallback = false) { return integer(name, fallback ? 1 : 0) != 0; }
  float real(std::string_view name, float fallback);
  Integers integers(std::string_view name, const Integers& fallback = {});
  /// The type that an attribute names.
  Element element(std::string_view name, Element fallback);
  /// The place of a string among `choices`, or 0 if it is missing.
  size_t choice(std::string_view name, std::initializer_list<std::string_view> choices);
  /// What older opsets give as an attribute and newer ones as an input. None if it is neither.
  Tensor list(std::string_view name, size_t input);
  void ignore(std::initializer_list<std::string_view> names);
  void refuse_unread_attributes() const;
  /// What an operator of the default domain gives for other inputs, with this node's attributes.
  Tensor as(std::string_view type, Tensors other_inputs, int64_t in_opset = 21);

  Importer& importer;
  Builder& builder;
  const NodeMessage& node;
  /// The version of its domain.
  int64_t opset;
  Tensors inputs;

 private:
  Attributes attributes_;
  Attributes unread_;
};

/// An operator gets FP32 in place of FP16 or BF16, unrounded if the node before made it so, and bytes in place of
/// nibbles. This says which outputs are made narrow again.
enum class Halves : uint8_t {
  /// All, if that input is narrow.
  kLikeFirstInput,
  kLikeSecondInput,
  kLikeThirdInput,
  kOnlyFirstOutput,
  /// It is about types, and gets and gives them as they are.
  kKept,
};

/// What an operator takes besides plain tensors.
enum class Takes : uint8_t { kNothingElse, kPackedNibbles, kCompounds, kAnything };

struct Translation {
  std::string_view type;
  Results (*translate)(Call& call);
  Versions versions = {};
  Halves halves = Halves::kLikeFirstInput;
  Takes takes = Takes::kNothingElse;
};

}  // namespace weebill::formats::onnx
