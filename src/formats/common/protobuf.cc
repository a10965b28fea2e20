#include "formats/common/protobuf.h"

#include <protozero/exception.hpp>
#include <protozero/pbf_reader.hpp>

namespace weebill::formats::protobuf {

Field::Field(std::string_view& message) try {
  using protozero::pbf_wire_type;
  protozero::pbf_reader reader(message.data(), message.size());
  reader.next();
  number_ = reader.tag();
  if (reader.wire_type() == pbf_wire_type::varint) {
    integer_ = reader.get_int64();
  } else if (reader.wire_type() == pbf_wire_type::length_delimited) {
    const protozero::data_view view = reader.get_view();
    kind_ = Kind::kBytes;
    bytes_ = {view.data(), view.size()};
  } else {
    kind_ = reader.wire_type() == pbf_wire_type::fixed32 ? Kind::kFloat : Kind::kDouble;
    const size_t start = message.size() - reader.length();
    reader.skip();
    bytes_ = message.substr(start, message.size() - reader.length() - start);
  }
  message.remove_prefix(message.size() - reader.length());
} catch (const protozero::end_of_buffer_exception&) {
  throw Malformed{.is_truncated = true};
} catch (const protozero::exception&) {
  throw Malformed();
}

int64_t Field::take_integer(std::string_view& bytes) try {
  const char* next = bytes.data();
  const uint64_t number = protozero::decode_varint(&next, bytes.data() + bytes.size());
  bytes.remove_prefix(next - bytes.data());
  return static_cast<int64_t>(number);
} catch (const protozero::exception&) {
  throw Malformed();
}

std::string_view find_bytes(std::string_view message, uint32_t number) {
  std::string_view found;
  for_each_bytes(message, number, [&](std::string_view bytes) { found = bytes; });
  return found;
}

int64_t find_integer(std::string_view message, uint32_t number) {
  int64_t found = 0;
  for_each_field(message, [&](const Field& field) { found = field.number() == number ? field.integer() : found; });
  return found;
}

}  // namespace weebill::formats::protobuf
