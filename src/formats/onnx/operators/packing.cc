// Pack and Unpack. Codes are the digits of groups, whose bits are the digits of words. Each lowest digit comes first.
#include <bit>

#include "formats/onnx/operators/operators.h"

namespace weebill::formats::onnx {
namespace {

/// A way to write a number as `digits` of one `radix`.
struct Numeral {
  int64_t radix;
  int64_t digits;
  Element element;

  Tensor powers(Builder& builder) const {
    Integers list = {1};
    while (std::ssize(list) < digits) list.push_back(list.back() * radix);
    return cast(builder.list(list), element);
  }

  /// These two work along the last of three axes. A last number that is short is filled up with zeros.
  Tensor join(Tensor x) const {
    const Tensor size = x.builder().list({digits});
    const Tensor count = quotient_up(size_of(x, 2), size);
    const Tensor groups = reshape(with_length(x, 2, count * size), shape_with(x, 2, concatenate({count, size})));
    return reduce(Reduction::kSum, cast(groups, element) * powers(x.builder()), {3}, false);
  }

  Tensor split(Tensor x) const {
    const Tensor shifted = expand_dims(x, {3}) / powers(x.builder());
    return flatten(cast(radix > UINT8_MAX ? shifted : shifted % static_cast<double>(radix), Element::kUint8), {1, 2});
  }
};

struct Packing {
  Packing(Call& c, Element word) : words{2, facts(word).bits, word}, axis(c.integer("axis", -1)) {
    if (word != Element::kUint8 && word != Element::kUint32) refuse("its words are ", facts(word).name);
    const int64_t bits = c.integer("bits", 0);
    const int64_t size = c.integer("group_size", 0);
    int64_t radix = c.integer("radix", 0);
    if (bits != 0 ? bits < 1 || bits > 8 || radix != 0 || size != 0 : radix < 2 || radix > 256 || size < 1)
      refuse("it needs either bits up to 8, or a radix up to 256 and a group_size");
    if (bits != 0) radix = int64_t{1} << bits;
    uint64_t values = radix;
    for (int64_t digit = 1; digit < size; ++digit, values *= radix) {
      if (values > static_cast<uint64_t>(INT64_MAX / radix)) refuse("its groups overflow");
    }
    const auto width = static_cast<int64_t>(std::bit_width(values - 1));
    const Element element = width <= 8 ? Element::kUint8 : Element::kInt64;
    groups = {radix, std::max<int64_t>(size, 1), element};
    group_bits = {2, width, element};
  }

  /// convert(rows) works along the last of three axes.
  Tensor along(Tensor x, const auto& convert) const {
    const Tensor rows = convert(transpose(around_axis(x, axis), {0, 2, 1}));
    return reshape(transpose(rows, {0, 2, 1}), shape_with(x, axis, size_of(rows, 2)));
  }

  Numeral groups = {};
  Numeral group_bits = {};
  Numeral words;
  int64_t axis;
};

Results pack(Call& c) {
  if (c[0].element() != Element::kUint8) refuse("its codes are ", c[0].type().text().c_str());
  const Packing p(c, c.element("output_type", Element::kUint8));
  return p.along(c[0], [&](Tensor codes) { return p.words.join(p.group_bits.split(p.groups.join(codes))); });
}

Results unpack(Call& c) {
  const Packing p(c, c[0].element());
  const Tensor count = provided(as_list(c[1]), less(-1, c[1]), "its count is negative");
  const Tensor bits =
      quotient_up(count, static_cast<double>(p.groups.digits)) * static_cast<double>(p.group_bits.digits);
  return p.along(c[0], [&](Tensor words) {
    const Tensor stream = p.words.split(ensure_size(words, 2, quotient_up(bits, static_cast<double>(p.words.digits))));
    return with_length(p.groups.split(p.group_bits.join(with_length(stream, 2, bits))), 2, count);
  });
}

constexpr Translation kTranslations[] = {{"Pack", pack}, {"Unpack", unpack}};

}  // namespace

Translations packing_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
