#include "formats/onnx/messages.h"

#include <protozero/exception.hpp>
#include <protozero/pbf_reader.hpp>

#include "graph/primitives/support/numbers.h"

namespace weebill::formats::onnx {
namespace {

using protozero::pbf_wire_type;

/// One field of a message. Asked for as the wrong kind, it refuses.
class Field {
 public:
  explicit Field(protozero::pbf_reader& reader) : number(reader.tag()), wire_(reader.wire_type()) {
    if (wire_ == pbf_wire_type::varint) {
      integer_ = reader.get_int64();
    } else if (wire_ == pbf_wire_type::fixed32) {
      real_ = reader.get_float();
    } else if (wire_ == pbf_wire_type::length_delimited) {
      const protozero::data_view view = reader.get_view();
      bytes_ = {view.data(), view.size()};
    } else {
      reader.skip();
    }
  }

  std::string_view bytes() const { return as(pbf_wire_type::length_delimited).bytes_; }
  int64_t integer() const { return as(pbf_wire_type::varint).integer_; }

  // A repeated field may be packed or not.
  template <class Take>
  void each_integer(Take take) const {
    if (wire_ != pbf_wire_type::length_delimited) return take(integer());
    for (const char* next = bytes_.data(); next != bytes_.data() + bytes_.size();) {
      take(static_cast<int64_t>(protozero::decode_varint(&next, bytes_.data() + bytes_.size())));
    }
  }

  template <class Take>
  void each_float(Take take) const {
    if (wire_ != pbf_wire_type::length_delimited) return take(as(pbf_wire_type::fixed32).real_);
    for (size_t offset = 0; offset + sizeof(float) <= bytes_.size(); offset += sizeof(float))
      take(load_unaligned<float>(&bytes_[offset]));
  }

  const uint32_t number;

 private:
  const Field& as(pbf_wire_type wanted) const {
    if (wire_ != wanted) throw protozero::unknown_pbf_wire_type_exception();
    return *this;
  }

  pbf_wire_type wire_;
  int64_t integer_ = 0;
  float real_ = 0;
  std::string_view bytes_;
};

template <class Visit>
void for_each_field(std::string_view message, Visit visit) {
  protozero::pbf_reader reader(message.data(), message.size());
  while (reader.next()) visit(Field(reader));
}

/// The last field with that number, which is a string or a message.
std::string_view find_field(std::string_view message, uint32_t number) {
  std::string_view found;
  for_each_field(message, [&](const Field& field) { found = field.number == number ? field.bytes() : found; });
  return found;
}

class Parser {
 public:
  /// A message that is given in several parts is their sum.
  GraphMessage graph(std::string_view message, GraphMessage result = {}) {
    if (depth_++ > kMaxNesting) unsupported("graphs are nested deeper than the limit of ", kMaxNesting);
    for_each_field(message, [&](const Field& field) {
      if (field.number == 1) result.nodes.push_back(node(field.bytes()));
      if (field.number == 5) result.initializers.push_back(tensor(field.bytes()));
      if (field.number == 11) result.inputs.push_back(value(field.bytes()));
      if (field.number == 12) result.outputs.push_back(value(field.bytes()));
      if (field.number == 15) unsupported("the model has sparse initializers, which are not supported");
    });
    --depth_;
    return result;
  }

 private:
  /// An empty message of two bytes takes far more here.
  void count() {
    if (++messages_ > 4 * kMaxNodes || nodes_ > kMaxNodes)
      unsupported("the model is past the limit of ", kMaxNodes, " nodes");
  }

  TensorMessage tensor(std::string_view message) {
    count();
    TensorMessage result;
    result.encoded = message;
    for_each_field(message, [&](const Field& field) {
      if (field.number == 1) field.each_integer([&](int64_t size) { result.sizes.push_back(size); });
      if (field.number == 2) result.type = field.integer();
      if (field.number == 8) result.name = field.bytes();
      if (field.number == 9) result.raw = field.bytes();
      if (field.number == 13) result.external[find_field(field.bytes(), 1)] = find_field(field.bytes(), 2);
      if (field.number == 14) result.is_external = field.integer() == 1;
    });
    return result;
  }

  AttributeMessage attribute(std::string_view message) {
    count();
    AttributeMessage result;
    for_each_field(message, [&](const Field& field) {
      if (field.number == 1) result.name = field.bytes();
      if (field.number == 2 || field.number == 7)
        field.each_float([&](float number) { result.floats.push_back(number); });
      if (field.number == 3 || field.number == 8)
        field.each_integer([&](int64_t number) { result.integers.push_back(number); });
      if (field.number == 4 || field.number == 9) result.strings.push_back(field.bytes());
      if (field.number == 5) result.tensors.push_back(tensor(field.bytes()));
      if (field.number == 6) result.graphs.push_back(graph(field.bytes()));
    });
    return result;
  }

  NodeMessage node(std::string_view message) {
    ++nodes_;
    count();
    NodeMessage result;
    for_each_field(message, [&](const Field& field) {
      if (field.number == 1) result.inputs.push_back(field.bytes());
      if (field.number == 2) result.outputs.push_back(field.bytes());
      if (field.number == 3) result.name = field.bytes();
      if (field.number == 4) result.type = field.bytes();
      if (field.number == 5) result.attributes.push_back(attribute(field.bytes()));
      if (field.number == 7) result.domain = field.bytes() == "ai.onnx" ? "" : field.bytes();
    });
    if (result.name.empty() && !result.outputs.empty()) result.name = result.outputs[0];
    return result;
  }

  ValueMessage value(std::string_view message) {
    count();
    ValueMessage result{{std::string(find_field(message, 1))}};
    for_each_field(find_field(find_field(message, 2), 1), [&](const Field& field) {
      if (field.number == 1) result.type = field.integer();
      if (field.number == 2) read_shape(field.bytes(), result.port);
    });
    return result;
  }

  static void read_shape(std::string_view message, Port& port) {
    Shape shape;
    port.symbols.clear();
    for_each_field(message, [&](const Field& axis) {
      if (axis.number != 1) return;
      if (shape.rank == kMaxRank) unsupported("\"", port.name, "\" has more dimensions than the limit of ", kMaxRank);
      size_t size = kUnknown;
      for_each_field(axis.bytes(), [&](const Field& field) {
        size = field.number == 1 && field.integer() >= 0 ? graph::to_size(field.integer()) : size;
      });
      shape.push(size);
      port.symbols.emplace_back(find_field(axis.bytes(), 2));
    });
    port.shape = shape;
  }

  size_t depth_ = 0;
  size_t nodes_ = 0;
  size_t messages_ = 0;
};

template <class Read>
auto refusing_damage(Read read) {
  try {
    return read();
  } catch (const protozero::end_of_buffer_exception&) {
    refuse("it is truncated, or not an ONNX or TFLite model");
  } catch (const protozero::exception&) {
    refuse("it is damaged, or not an ONNX or TFLite model");
  }
}

}  // namespace

size_t TensorMessage::read_typed(const graph::Value* target) const {
  size_t count = 0;
  const size_t room = target == nullptr ? 0 : target->shape.elements();
  // FP16 is stored as its bits.
  const Element element = element_of(type) == Element::kHalf ? Element::kInt16 : element_of(type);
  const auto take = [&](auto number) {
    if (count++ < room) graph::store_numbers(element, target->data, count - 1, 1, &number);
  };
  return refusing_damage([&] {
    for_each_field(encoded, [&](const Field& field) {
      if (field.number == 4) field.each_float(take);
      if (field.number == 5 || field.number == 7) field.each_integer(take);
    });
    return count;
  });
}

ModelMessage parse(std::string_view bytes) {
  return refusing_damage([&] {
    ModelMessage model;
    for_each_field(bytes, [&](const Field& field) {
      if (field.number != 8 || (!find_field(field.bytes(), 1).empty() && find_field(field.bytes(), 1) != "ai.onnx"))
        return;
      for_each_field(field.bytes(),
                     [&](const Field& part) { model.opset = part.number == 2 ? part.integer() : model.opset; });
    });
    Parser parser;
    for_each_field(bytes, [&](const Field& field) {
      if (field.number == 7) model.graph = parser.graph(field.bytes(), std::move(model.graph));
    });
    if (model.graph.outputs.empty())
      refuse("it has no graph with outputs: it is truncated, or not an ONNX or TFLite model");
    return model;
  });
}

Element element_of(int64_t type) {
  using enum Element;
  constexpr std::pair<const char*, Element> kTypes[] = {{"a sequence, a map or an optional", kNone},
                                                        {"FLOAT", kFloat},
                                                        {"UINT8", kUint8},
                                                        {"INT8", kInt8},
                                                        {"UINT16", kNone},
                                                        {"INT16", kInt16},
                                                        {"INT32", kInt32},
                                                        {"INT64", kInt64},
                                                        {"STRING", kNone},
                                                        {"BOOL", kBool},
                                                        {"FLOAT16", kHalf},
                                                        {"DOUBLE", kNone},
                                                        {"UINT32", kNone},
                                                        {"UINT64", kNone},
                                                        {"COMPLEX64", kNone},
                                                        {"COMPLEX128", kNone},
                                                        {"BFLOAT16", kNone}};
  if (static_cast<size_t>(type) >= std::size(kTypes))
    unsupported("the tensor type numbered ", type, " is not supported");
  if (kTypes[type].second == kNone) unsupported("a value is ", kTypes[type].first, ", which is not supported");
  return kTypes[type].second;
}

}  // namespace weebill::formats::onnx
