#pragma once

#include <span>
#include <string_view>

#include "builder/expressions.h"
#include "formats/common/registry.h"
#include "formats/onnx/messages.h"

namespace weebill::formats::onnx {

class Importer;

/// A node that is being translated. It notes which attributes are read, since one that isn't may change the result.
class Call {
 public:
  Call(Importer& of_importer, Builder& with_builder, const NodeMessage& of_node, int64_t in_opset, Tensors given)
      : importer(of_importer),
        builder(with_builder),
        node(of_node),
        opset(in_opset),
        inputs(std::move(given)),
        is_read_(node.attributes.size()) {}

  /// None, for an input that is left out.
  Tensor operator[](size_t index) const { return index < inputs.size() ? inputs[index] : Tensor(); }
  bool wants(size_t output) const { return output < node.outputs.size() && !node.outputs[output].empty(); }

  /// NULL if the node lacks it.
  const AttributeMessage* find(std::string_view name);
  const AttributeMessage& required(std::string_view name);
  int64_t integer(std::string_view name, int64_t fallback);
  bool flag(std::string_view name, bool fallback = false) { return integer(name, fallback ? 1 : 0) != 0; }
  float real(std::string_view name, float fallback);
  Integers integers(std::string_view name, const Integers& fallback = {});
  /// The place of a string among `choices`, or 0 if it is missing.
  size_t choice(std::string_view name, std::initializer_list<std::string_view> choices);
  /// What older opsets give as an attribute and newer ones as an input. None if it is neither.
  Tensor list(std::string_view name, size_t input);
  void ignore(std::initializer_list<std::string_view> names);
  void refuse_unread_attributes() const;

  Importer& importer;
  Builder& builder;
  const NodeMessage& node;
  const int64_t opset;
  Tensors inputs;

 private:
  std::vector<bool> is_read_;
};

struct Translation {
  std::string_view type;
  Results (*translate)(Call& call);
  Versions versions = {};
  /// Whether it is about types. Any other gets FP32 in place of FP16, unrounded if the node before made it so.
  bool keeps_halves = false;
};

inline constexpr bool kKeepsHalves = true;

// The operators, by family.
std::span<const Translation> elementwise_translations();
std::span<const Translation> tensor_translations();
std::span<const Translation> layer_translations();
std::span<const Translation> reduction_translations();
std::span<const Translation> quantization_translations();
std::span<const Translation> integer_gemm_translations();
std::span<const Translation> recurrent_translations();

// What several families use.
Results translate_einsum(Call& call);
/// With the node's attributes, on channels-first tensors.
Tensor convolution(Call& call, Tensor x, Tensor filter, Tensor bias);
/// A vector laid along `axis` of `x`, for broadcasting. A scalar stays as it is.
Tensor along_axis(Tensor vector, Tensor x, int64_t axis);
/// The activation that an operator of that name applies, with those of the two numbers that it takes.
Tensor activate(std::string_view type, Tensor x, float alpha, float beta);
/// The tensor that a message holds, as a constant.
Tensor constant_of(Call& call, const TensorMessage& message);
/// For a uint8 tensor that QuantizeLinear made, the same numbers as quantized int8.
std::map<Tensor, Tensor>& signed_twins(Call& call);

}  // namespace weebill::formats::onnx
