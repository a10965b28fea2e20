#include "formats/graphdef/call.h"

#include "graph/primitives/support/numbers.h"

namespace weebill::formats::graphdef {
namespace {

using protobuf::Key;

constexpr Key kType = {"type", 6};

// clang-format off
constexpr std::string_view kTypes[] = {
    "DT_INVALID", "DT_FLOAT", "DT_DOUBLE", "DT_INT32", "DT_UINT8", "DT_INT16", "DT_INT8", "DT_STRING", "DT_COMPLEX64",
    "DT_INT64", "DT_BOOL", "DT_QINT8", "DT_QUINT8", "DT_QINT32", "DT_BFLOAT16", "DT_QINT16", "DT_QUINT16", "DT_UINT16",
    "DT_COMPLEX128", "DT_HALF", "DT_RESOURCE", "DT_VARIANT", "DT_UINT32", "DT_UINT64"};
// clang-format on

Element element_of(int64_t code) {
  constexpr int64_t kQuint8 = 12;
  if (code == kQuint8) return Element::kUint8;
  const Element element = find_element([&](const ElementFacts& row) { return row.graphdef_code == code; }).element;
  if (code == kUnread || element == Element::kNone)
    unsupported("the type ", code >= 0 && code < std::ssize(kTypes) ? joined(kTypes[code]) : joined(code),
                " is not supported");
  return element;
}

Integers sizes_in(const Message& shape) {
  Integers sizes;
  shape.each_message({"dim", 2}, [&](const Message& axis) { sizes.push_back(axis.integer({"size", 1})); });
  return sizes;
}

/// A list that is too short goes on with its last element, and an empty one is zeros.
template <class Number>
Tensor listed_constant(Builder& builder, Element element, const Shape& shape, const std::vector<Number>& numbers) {
  const size_t parts = facts(element).parts();
  const size_t count = numbers.size() / parts;
  if (count > shape.elements()) refuse("a constant of the shape ", shape.text().c_str(), " has ", count, " elements");
  const Tensor given = builder.blank({element}, {std::max<size_t>(count, 1)});
  std::fill_n(at(given.value().data), given.value().bytes().value(), std::byte{0});
  // FP16 and BF16 are listed as their bits.
  const Element stored = facts(element).bits == 16 ? Element::kInt16
                         : parts == 1              ? element
                         : sizeof(Number) == 4     ? Element::kFloat
                                                   : Element::kDouble;
  graph::store_numbers(stored, given.value().data, 0, count * parts, numbers.data());
  if (count == shape.elements() && count != 0) return builder.view(given, {element}, shape);
  const Tensor sizes = builder.list({shape.begin(), shape.end()});
  if (count <= 1) return expand(as_scalar(given), sizes);
  const Tensor rest = expand(slice(given, 0, -1), builder.list({static_cast<int64_t>(shape.elements() - count)}));
  return reshape(concatenate({given, rest}), sizes);
}

}  // namespace

Attributes::Attributes(const Message& node) {
  node.each_message({"attr", 5},
                    [&](const Message& entry) { values_[entry.string({"key", 1})] = entry.message({"value", 2}); });
}

Message Attributes::read(std::string_view name) {
  read_.insert(name);
  return has(name) ? values_.at(name) : Message();
}

int64_t Attributes::integer(std::string_view name, int64_t fallback) { return read(name).integer({"i", 3}, fallback); }
bool Attributes::flag(std::string_view name, bool fallback) { return read(name).flag({"b", 5}, fallback); }
float Attributes::real(std::string_view name, float fallback) { return read(name).real({"f", 4}, fallback); }
std::string_view Attributes::string(std::string_view name) { return read(name).string({"s", 2}); }
Integers Attributes::integers(std::string_view name) { return read(name).message({"list", 1}).integers({"i", 3}); }

size_t Attributes::choice(std::string_view name, std::initializer_list<std::string_view> choices) {
  const std::string_view given = string(name);
  const auto* found = given.empty() ? choices.begin() : std::ranges::find(choices, given);
  if (found == choices.end()) unsupported("its ", name, " is \"", given.substr(0, 100), "\", which is not supported");
  return found - choices.begin();
}

Element Attributes::element(std::string_view name, Element fallback) {
  if (!has(name) && fallback == Element::kNone) refuse("it lacks the attribute ", name);
  return has(name) ? element_of(read(name).choice(kType, kTypes)) : fallback;
}

PartialShape Attributes::shape(std::string_view name) {
  const Message message = read(name).message({"shape", 7});
  if (!has(name) || message.flag({"unknown_rank", 3})) return PartialShape::unranked();
  const Integers sizes = sizes_in(message);
  Shape result = to_shape(Integers(sizes.size()));
  for (size_t axis = 0; axis < sizes.size(); ++axis)
    result[axis] = sizes[axis] < 0 ? kUnknown : graph::to_size(sizes[axis]);
  return result;
}

Tensor Attributes::constant(Builder& builder, std::string_view name) {
  using enum Element;
  const Message tensor = read(name).message({"tensor", 8});
  const Element type = element_of(tensor.choice({"dtype", 1}, kTypes));
  const Shape sizes = to_shape(sizes_in(tensor.message({"tensor_shape", 2})));
  require_bounded(builder.model().graph, {{type}, sizes});
  if (const std::string_view bytes = tensor.string({"tensor_content", 4}); !bytes.empty())
    return builder.constant(
        {type}, sizes, tensor.text() == nullptr ? bytes : std::string_view(builder.model().keep(bytes), bytes.size()));
  if (type == kFloat || type == kComplex64)
    return listed_constant(builder, type, sizes,
                           tensor.reals(type == kFloat ? Key{"float_val", 5} : Key{"scomplex_val", 9}));
  if (type == kDouble || type == kComplex128)
    return listed_constant(builder, type, sizes,
                           tensor.reals<double>(type == kDouble ? Key{"double_val", 6} : Key{"dcomplex_val", 12}));
  const Key key = type == kHalf || type == kBFloat16 ? Key{"half_val", 13}
                  : type == kInt64                   ? Key{"int64_val", 10}
                  : type == kBool                    ? Key{"bool_val", 11}
                  : type == kUint32                  ? Key{"uint32_val", 16}
                  : type == kUint64                  ? Key{"uint64_val", 17}
                                                     : Key{"int_val", 7};
  return listed_constant(builder, type, sizes, tensor.integers(key));
}

// Those that begin with an underscore are notes, and types and counts only repeat what the inputs show.
void Attributes::refuse_unread() const {
  for (const auto& [name, value] : values_) {
    if (!read_.contains(name) && !name.starts_with('_') && name != "N" && !value.has(kType) && name != "T")
      unsupported("its attribute ", name.substr(0, 100), " is not supported");
  }
}

Integers Call::constants(size_t index) const {
  const std::optional<Integers> numbers = indices(index).integers();
  if (!numbers) unsupported("its input ", index, " is no constant");
  return *numbers;
}

int64_t Call::axis(size_t index) const {
  const Integers numbers = constants(index);
  if (numbers.size() != 1 || std::abs(static_cast<double>(numbers[0])) > kMaxRank)
    refuse("its input ", index, " is no axis");
  return numbers[0];
}

bool Call::has_channels_first() { return choice("data_format", {"NHWC", "NCHW", "NDHWC", "NCDHW"}) % 2 != 0; }

}  // namespace weebill::formats::graphdef
