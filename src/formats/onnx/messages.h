// The parts of ONNX's protocol buffers that the importer reads.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "builder/builder.h"

namespace weebill::formats::onnx {

using namespace builder;

struct TensorMessage {
  std::string_view name;
  int64_t type = 0;
  Integers sizes;
  /// The whole message, for its typed fields.
  std::string_view encoded;
  std::optional<std::string_view> raw;
  bool is_external = false;
  std::map<std::string_view, std::string_view> external;

  /// Fills in a constant from the typed fields. Returns how many elements they hold, of which it takes those that fit.
  size_t read_typed(const graph::Value* target) const;
};

struct GraphMessage;

struct AttributeMessage {
  std::string_view name;
  /// Single numbers and strings are lists of one.
  Integers integers;
  std::vector<float> floats;
  std::vector<std::string_view> strings;
  std::vector<TensorMessage> tensors;
  std::vector<GraphMessage> graphs;
};

struct NodeMessage {
  std::string_view name;
  std::string_view type;
  std::string_view domain;
  std::vector<std::string_view> inputs;
  std::vector<std::string_view> outputs;
  std::vector<AttributeMessage> attributes;
};

struct ValueMessage {
  Port port;
  /// 0 for anything but a tensor.
  int64_t type = 0;
};

struct GraphMessage {
  std::vector<NodeMessage> nodes;
  std::vector<TensorMessage> initializers;
  std::vector<ValueMessage> inputs;
  std::vector<ValueMessage> outputs;
};

struct ModelMessage {
  /// Of the default domain.
  int64_t opset = 0;
  GraphMessage graph;
};

/// The messages point into `bytes`.
ModelMessage parse(std::string_view bytes);

/// Refuses a type that the library lacks.
Element element_of(int64_t type);

}  // namespace weebill::formats::onnx
