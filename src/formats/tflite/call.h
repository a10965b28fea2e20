#pragma once

#include <span>
#include <string_view>

#include "builder/expressions.h"
#include "schema_generated.h"

namespace weebill::formats::tflite {

using namespace builder;

/// A vector that the file leaves out is empty.
template <class T>
std::vector<int64_t> integers_in(const flatbuffers::Vector<T>* vector) {
  std::vector<int64_t> numbers;
  for (size_t index = 0; vector != nullptr && index < vector->size(); ++index)
    numbers.push_back(load_unaligned<T>(vector->Data() + index * sizeof(T)));
  return numbers;
}

/// An operator that is being translated. Its results may be real numbers, which the importer then gives the outputs'
/// types.
struct Call {
  Builder& builder;
  const schema::Operator& op;
  /// As they are stored. One that is left out is none.
  Tensors inputs;
  std::vector<Type> output_types;
  /// For each input that is a variable, the type to which what is saved in it is rounded.
  std::vector<Type> state_types = {};
  /// The importer applies it.
  schema::Activation activation = schema::Activation::NONE;

  Tensor stored(size_t index) const { return index < inputs.size() ? inputs[index] : Tensor(); }
  /// In real numbers.
  Tensor operator[](size_t index) const { return real(stored(index)); }
  /// The contents of an input that must be a constant of `count` integers, or of any number if that is kUnknown.
  Integers constants(size_t index, size_t count) const;

  /// Options that the file leaves out have their defaults.
  template <class Options>
  const Options& options() const {
    alignas(int32_t) static constexpr uint8_t kEmptyTable[] = {4, 0, 4, 0, 4, 0, 0, 0};
    const Options* given = op.options_as<Options>();
    return given != nullptr ? *given : *at<Options>(kEmptyTable, 4);
  }

  /// options(), whose activation is then applied.
  template <class Options>
  const Options& fused() {
    activation = options<Options>().activation();
    return options<Options>();
  }
};

struct Translation {
  std::string_view type;
  Results (*translate)(Call& call);
};

// The operators, by family.
std::span<const Translation> elementwise_translations();
std::span<const Translation> tensor_translations();
std::span<const Translation> layer_translations();

Tensor activate(schema::Activation activation, Tensor x);

}  // namespace weebill::formats::tflite
