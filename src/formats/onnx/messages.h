// The parts of ONNX's protocol buffers that the importer reads.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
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
  /// Only of a sparse tensor: its values, then their indices.
  std::vector<TensorMessage> sparse_parts;

  /// Fills in a constant from the typed fields. Returns how many elements they hold, of which it takes those that fit.
  size_t read_typed(const graph::Value* target) const;
};

struct GraphMessage;

struct AttributeMessage {
  std::string_view name;
  /// In a function: the attribute of the caller that it stands for, if any.
  std::string_view reference;
  /// Single numbers and strings are lists of one. A type is two integers: that of its elements, and 1 for a sequence.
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
  std::string_view overload;
  std::vector<std::string_view> inputs;
  std::vector<std::string_view> outputs;
  std::vector<AttributeMessage> attributes;
  /// What fuse_dynamic_products() has made of it.
  enum class Fusion : uint8_t { kNone, kDynamicProduct, kAbsorbed } fusion = Fusion::kNone;
};

/// The names that a node reads: its inputs, and what its branches take from outside themselves.
std::vector<std::string_view> names_read(const NodeMessage& node);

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

/// The version of each domain. The default one has no name.
using Opsets = std::map<std::string_view, int64_t>;

struct FunctionMessage {
  GraphMessage body;
  Opsets opsets;
  std::map<std::string_view, AttributeMessage> defaults;
};

struct ModelMessage {
  int64_t ir_version = 0;
  Opsets opsets;
  GraphMessage graph;
  /// The files that its tensors name.
  std::set<std::string_view> external_locations;
  /// By domain, name and overload.
  std::map<std::array<std::string_view, 3>, FunctionMessage> functions;
};

/// The messages point into `bytes`.
ModelMessage parse(std::string_view bytes);

}  // namespace weebill::formats::onnx
