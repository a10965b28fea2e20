// Sequences and optionals, which a graph has no values for.
#pragma once

#include <map>
#include <optional>

#include "builder/sequence.h"
#include "formats/onnx/messages.h"

namespace weebill::formats::onnx {

/// Any of ONNX's values.
struct Compound {
  /// One of these two. An empty optional has one of the right type.
  Tensor tensor;
  std::optional<Sequence> sequence = {};
  /// Only of an optional: whether it is there.
  Tensor presence = {};

  /// Appends the tensors that a branch or a loop passes on for it, as many as `form` has.
  void take_apart(const Compound& form, Tensors& parts) const;
  /// One of this form, from the first of the `parts`, which it takes off.
  Compound assemble(std::span<const Tensor>& parts) const;
  /// As Sequence::admit().
  bool admit(const Compound& other) { return sequence && other.sequence && sequence->admit(*other.sequence); }
};

/// Gives each a tensor that stands for it, so that it has a name like any other value.
class Compounds {
 public:
  explicit Compounds(Builder& builder) : builder_(builder) {}

  /// A plain tensor stands for itself, in these two.
  Tensor add(const Compound& compound);
  Compound operator[](Tensor handle) const { return contains(handle) ? all_.at(handle) : Compound{handle}; }

  bool contains(Tensor handle) const { return all_.contains(handle); }
  /// Refuses anything else.
  const Sequence& sequence(Tensor handle) const;
  /// All that they refer to.
  Tensors tensors() const;

 private:
  Builder& builder_;
  std::map<Tensor, Compound> all_;
};

}  // namespace weebill::formats::onnx
