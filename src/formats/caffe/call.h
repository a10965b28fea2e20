#pragma once

#include <set>

#include "builder/expressions.h"
#include "formats/caffe/net.h"
#include "formats/common/registry.h"

namespace weebill::formats::caffe {

/// A layer's parameters. It notes which are read, since one that isn't may change the result.
class Parameters {
 public:
  explicit Parameters(const Message& message) : message_(message) {}

  bool has(Key key) { return read(key).has(key); }
  int64_t integer(Key key, int64_t fallback) { return read(key).integer(key, fallback); }
  bool flag(Key key, bool fallback) { return read(key).flag(key, fallback); }
  float real(Key key, float fallback) { return read(key).real(key, fallback); }
  Integers integers(Key key) { return read(key).integers(key); }
  std::vector<float> reals(Key key) { return read(key).reals(key); }
  Message message(Key key) { return read(key).message(key); }
  /// It refuses a number that is not among the `constants`.
  size_t choice(Key key, std::initializer_list<std::string_view> constants, int64_t fallback);
  /// For those of training and of Caffe's engines.
  void ignore(std::initializer_list<Key> keys) {
    for (const Key key : keys) read(key);
  }
  bool is_binary() const { return !message_.bytes().empty(); }
  void refuse_unread() const;

 private:
  const Message& read(Key key) {
    names_.insert(key.name);
    numbers_.insert(key.number);
    return message_;
  }

  Message message_;
  std::set<std::string_view> names_;
  std::set<uint32_t> numbers_;
};

/// A layer that is being translated.
struct Call : Parameters {
  Builder& builder;
  const Layer& layer;
  Tensors inputs;
  size_t blobs_read = 0;

  Tensor operator[](size_t index) const { return index < inputs.size() ? inputs[index] : Tensor(); }

  /// The sizes of the next blob, and the blob itself, which must have these but for sizes of 1. One of −1 is any.
  Integers next_sizes() const;
  Tensor next_blob(Integers sizes);
  bool has_more_blobs() const { return blobs_read < layer.blobs.size(); }
};

struct Translation {
  std::string_view type;
  Results (*translate)(Call& call);
  /// The layer's field that has its parameters, and that field's number in the list `layers`. Forks disagree on the
  /// numbers of theirs, which are 0 here.
  Key parameters = {};
  uint32_t old_number = 0;
  /// How many bottoms it takes at most.
  size_t most_inputs = 1;
  Versions versions = {};
};

using Translations = std::span<const Translation>;

Translations detection_layers();
Translations elementwise_layers();
Translations shape_layers();
Translations weighted_layers();
Translations window_layers();

}  // namespace weebill::formats::caffe
