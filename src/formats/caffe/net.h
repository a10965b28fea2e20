// A Caffe net's layers and weights, from either form of its files.
#pragma once

#include <deque>

#include "builder/builder.h"
#include "formats/common/message.h"

namespace weebill::formats::caffe {

using namespace builder;
using protobuf::Key;
using protobuf::Message;

struct Layer {
  std::string_view name;
  /// As newer files write it.
  std::string_view type;
  std::vector<std::string_view> bottoms;
  std::vector<std::string_view> tops;
  std::vector<Message> blobs;
  Message message;
  /// Whether it is in the list `layers`, whose fields have other numbers.
  bool is_old;
};

struct Net {
  /// It takes the layers of the TEST phase, other than those that declare inputs.
  explicit Net(const Message& message);

  /// Gives each layer the blobs of the one with its name.
  void take_weights(const Message& weights);

  std::string_view name;
  std::vector<Port> inputs;
  std::vector<Layer> layers;
};

Integers sizes_of_blob(const Message& blob);
/// In FP32, and of any `shape` that has as many elements.
Tensor read_blob(Builder& builder, const Message& blob, const Shape& shape);

}  // namespace weebill::formats::caffe
