#include "formats/onnx/compound.h"

namespace weebill::formats::onnx {

void Compound::take_apart(const Compound& form, Tensors& parts) const {
  if (sequence.has_value() != form.sequence.has_value())
    refuse("a value is a sequence in one place, and a tensor in another");
  const Tensors own = sequence ? sequence->parts() : Tensors{tensor};
  Builder& builder = own[0].builder();
  parts.insert(parts.end(), own.begin(), own.end());
  if (form.presence) parts.push_back(presence ? presence : builder.scalar(1, Element::kBool));
}

Compound Compound::assemble(std::span<const Tensor>& parts) const {
  const size_t count = sequence ? Sequence::kParts : 1;
  Compound result = sequence ? Compound{{}, sequence->of_parts(parts)} : Compound{parts[0]};
  if (presence) result.presence = parts[count];
  parts = parts.subspan(count + (presence ? 1 : 0));
  return result;
}

Tensor Compounds::add(const Compound& compound) {
  if (!compound.sequence && !compound.presence) return compound.tensor;
  return all_.emplace(builder_.list({}), compound).first->first;
}

const Sequence& Compounds::sequence(Tensor handle) const {
  const auto found = all_.find(handle);
  if (found != all_.end()) {
    if (const std::optional<Sequence>& sequence = found->second.sequence) return *sequence;
  }
  refuse("an input is no sequence");
}

Tensors Compounds::tensors() const {
  Tensors tensors;
  for (const auto& [handle, compound] : all_) {
    for (const Tensor tensor : compound.sequence ? compound.sequence->tensors() : Tensors{compound.tensor})
      tensors.push_back(tensor);
    tensors.push_back(compound.presence);
  }
  return tensors;
}

}  // namespace weebill::formats::onnx
