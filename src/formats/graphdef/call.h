#pragma once

#include <map>
#include <set>

#include "builder/windows.h"
#include "formats/common/message.h"
#include "formats/common/registry.h"

namespace weebill::formats::graphdef {

using namespace builder;
using protobuf::Message;

/// A node's attributes. It notes which are read, since one that isn't may change the result.
class Attributes {
 public:
  explicit Attributes(const Message& node);

  bool has(std::string_view name) const { return values_.contains(name); }
  int64_t integer(std::string_view name, int64_t fallback);
  bool flag(std::string_view name, bool fallback = false);
  float real(std::string_view name, float fallback);
  std::string_view string(std::string_view name);
  Integers integers(std::string_view name);
  /// The place of a string among `choices`, or 0 if it is missing.
  size_t choice(std::string_view name, std::initializer_list<std::string_view> choices);
  /// Without a fallback, it must be there.
  Element element(std::string_view name, Element fallback = Element::kNone);
  PartialShape shape(std::string_view name);
  Tensor constant(Builder& builder, std::string_view name);
  void ignore(std::initializer_list<std::string_view> names) { read_.insert(names); }
  void refuse_unread() const;

 private:
  /// An empty message if it is missing.
  Message read(std::string_view name);

  std::map<std::string_view, Message> values_;
  std::set<std::string_view> read_;
};

/// A node that is being translated.
struct Call : Attributes {
  Builder& builder;
  Tensors inputs = {};

  Tensor operator[](size_t index) const { return index < inputs.size() ? inputs[index] : Tensor(); }
  Tensor indices(size_t index) const { return cast((*this)[index], Element::kInt64); }
  /// An input that must be a constant.
  Integers constants(size_t index) const;
  int64_t axis(size_t index) const;
  bool has_channels_first();
};

/// By the node's mode, and the pairs in that input.
Tensor pad_by_mirror(Call& c, Tensor x, size_t input);

struct Translation {
  std::string_view type;
  Results (*translate)(Call& call);
  /// Otherwise it gets FP32 in place of FP16 or BF16, and what it gives in FP32 is made narrow again.
  bool keeps_types = false;
  Versions versions = {};
};

using Translations = std::span<const Translation>;

Translations elementwise_operators();
Translations layer_operators();
Translations move_operators();
Translations resize_operators();

}  // namespace weebill::formats::graphdef
