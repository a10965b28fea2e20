// DequantizePacked, for GGUF's formats that need no large codebook.
#include "builder/quantized_weights.h"
#include "formats/onnx/operators/operators.h"

namespace weebill::formats::onnx {
namespace {

/// Reads one field of each block, as [blocks, numbers].
struct Blocks {
  Tensor rows;

  Tensor bytes(int64_t first, int64_t count) const { return slice(rows, 1, first, first + count); }
  Tensor signed_bytes(int64_t first, int64_t count) const { return bitcast(bytes(first, count), Element::kInt8); }
  Tensor real(int64_t first, Element element = Element::kHalf) const {
    return expand_dims(cast(bitcast(bytes(first, facts(element).bits / 8), element), Element::kFloat), {1});
  }
  /// INT8 numbers of so many `bits`. Each `run` of bytes gives its lowest bits first, then the next, and so on.
  Tensor planes(int64_t first, int64_t count, int bits, int64_t run) const {
    Builder& builder = rows.builder();
    const Tensor shifts = expand_dims(count_to(builder.scalar(8.0 / bits, Element::kUint8)) * bits, {1});
    const Tensor runs =
        reshape(bytes(first, count), concatenate({size_of(rows, 0), builder.list({count / run, 1, run})}));
    return bitcast(flatten((runs >> shifts) & ((1 << bits) - 1), {1}), Element::kInt8);
  }
};

/// A block's numbers are code × scale + offset. Each scale and offset serves a run of codes.
struct Decoded {
  Tensor codes;
  Tensor scales;
  Tensor offsets = {};
};

Tensor times(Tensor integers, Tensor scale) { return cast(integers, Element::kFloat) * scale; }

Tensor look_up(const Integers& table, Tensor codes) {
  return gather(cast(codes.builder().list(table), Element::kInt8), cast(codes, Element::kInt32));
}

Tensor nonlinear(Tensor codes) {
  return look_up({-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113}, codes);
}
/// Twice the value of a 4-bit float.
Tensor doubled_floats(Tensor codes) {
  return look_up({0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12}, codes);
}
Tensor two_to_the(Tensor exponents) {
  return power(Operand(2).beside(cast(exponents, Element::kDouble)), cast(exponents, Element::kDouble));
}

Tensor five_bits(Blocks b, int64_t first) { return b.planes(first + 4, 16, 4, 16) | (b.planes(first, 4, 1, 1) << 4); }

/// Eight scales and eight minima of six bits lie in twelve bytes.
Decoded with_six_bit_scales(Blocks b, Tensor codes) {
  const auto eight = [&](int64_t first, int shift) {
    return concatenate({b.bytes(first, 4) & 63, ((b.bytes(12, 4) >> shift) & 15) | (b.bytes(first, 4) >> 6 << 4)}, 1);
  };
  return {codes, times(eight(4, 0), b.real(0)), times(eight(8, 4), b.real(2)) * -1};
}

/// A byte is a fraction, whose first digits in base three are the codes.
Decoded ternary(Blocks b) {
  Tensors parts;
  for (const auto& [first, count, digits] : {std::array{0, 32, 5}, {32, 16, 5}, {48, 4, 4}}) {
    for (int digit = 0; digit < digits; ++digit)
      parts.push_back(cast(b.bytes(first, count) * std::pow(3, digit), Element::kInt16) * 3 >> 8);
  }
  return {cast(concatenate(parts, 1) - 1, Element::kInt8), b.real(52)};
}

/// Its scales are 8-bit floats with a bias of 7, of which the last stands for 0.
Decoded nvidia_floats(Blocks b) {
  const Tensor scales = cast(b.bytes(0, 4), Element::kInt32);
  const Tensor exponents = (scales >> 3) & 15;
  const Tensor steps = where(equal(scales, 127), 0, (scales & 7) + minimum(exponents, 1) * 8);
  return {doubled_floats(b.planes(4, 32, 4, 8)),
          times(steps, cast(two_to_the(maximum(exponents, 1) - 11), Element::kFloat))};
}

struct Format {
  std::string_view name;
  int64_t elements;
  int64_t bytes;
  /// Whether its codes lie from −8 to 7.
  bool has_nibbles;
  Decoded (*decode)(Blocks b);
};

// clang-format off
constexpr Format kFormats[] = {
    {"gguf:q1_0", 128, 18, true, [](Blocks b) { return Decoded{b.planes(2, 16, 1, 1) * 2 - 1, b.real(0)}; }},
    {"gguf:q2_0", 64, 18, true, [](Blocks b) { return Decoded{b.planes(2, 16, 2, 1) - 1, b.real(0)}; }},
    {"gguf:q4_0", 32, 18, true, [](Blocks b) { return Decoded{b.planes(2, 16, 4, 16) - 8, b.real(0)}; }},
    {"gguf:q4_1", 32, 20, false, [](Blocks b) { return Decoded{b.planes(4, 16, 4, 16), b.real(0), b.real(2)}; }},
    {"gguf:q5_0", 32, 22, false, [](Blocks b) { return Decoded{five_bits(b, 2) - 16, b.real(0)}; }},
    {"gguf:q5_1", 32, 24, false, [](Blocks b) { return Decoded{five_bits(b, 4), b.real(0), b.real(2)}; }},
    {"gguf:q8_0", 32, 34, false, [](Blocks b) { return Decoded{b.signed_bytes(2, 32), b.real(0)}; }},
    {"gguf:q8_1", 32, 36, false, [](Blocks b) { return Decoded{b.signed_bytes(4, 32), b.real(0)}; }},
    {"gguf:q2_k", 256, 84, false, [](Blocks b) {
       return Decoded{b.planes(16, 64, 2, 32), times(b.bytes(0, 16) & 15, b.real(80)),
                      times(b.bytes(0, 16) >> 4, b.real(82)) * -1};
     }},
    {"gguf:q3_k", 256, 110, true, [](Blocks b) {
       return Decoded{(b.planes(32, 64, 2, 32) | (b.planes(0, 32, 1, 32) << 2)) - 4,
                      times((b.planes(96, 8, 4, 8) | (b.planes(104, 4, 2, 4) << 4)) - 32, b.real(108))};
     }},
    {"gguf:q4_k", 256, 144, false, [](Blocks b) { return with_six_bit_scales(b, b.planes(16, 128, 4, 32)); }},
    {"gguf:q5_k", 256, 176, false, [](Blocks b) {
       return with_six_bit_scales(b, b.planes(48, 128, 4, 32) | (b.planes(16, 32, 1, 32) << 4));
     }},
    {"gguf:q6_k", 256, 210, false, [](Blocks b) {
       return Decoded{(b.planes(0, 128, 4, 64) | (b.planes(128, 64, 2, 32) << 4)) - 32,
                      times(b.signed_bytes(192, 16), b.real(208))};
     }},
    {"gguf:q8_k", 256, 292, false, [](Blocks b) { return Decoded{b.signed_bytes(4, 256), b.real(0, Element::kFloat)}; }},
    {"gguf:iq4_nl", 32, 18, false, [](Blocks b) { return Decoded{nonlinear(b.planes(2, 16, 4, 16)), b.real(0)}; }},
    {"gguf:iq4_xs", 256, 136, false, [](Blocks b) {
       return Decoded{nonlinear(b.planes(8, 128, 4, 16)),
                      times((b.planes(4, 4, 4, 1) | (b.planes(2, 2, 2, 1) << 4)) - 32, b.real(0))};
     }},
    {"gguf:tq1_0", 256, 54, true, ternary},
    {"gguf:tq2_0", 256, 66, true, [](Blocks b) { return Decoded{b.planes(0, 64, 2, 32) - 1, b.real(64)}; }},
    {"gguf:mxfp4", 32, 17, false, [](Blocks b) {
       return Decoded{doubled_floats(b.planes(1, 16, 4, 16)), cast(two_to_the(b.bytes(0, 1)) * 0x1p-128, Element::kFloat)};
     }},
    {"gguf:nvfp4", 64, 36, false, nvidia_floats},
};
// clang-format on

/// Weights that stay integers, or none.
Tensor as_weights(const Decoded& decoded, const Format& format, const Integers& sizes) {
  if (decoded.offsets || sizes.size() != 2 || !decoded.codes.is_constant() || decoded.codes.size(0) == 0) return {};
  Tensor codes = reshape(decoded.codes, sizes);
  if (format.has_nibbles) {
    const Tensor packed = cast(codes, Element::kInt4);
    if (!packed.is_constant()) return {};
    codes = nibbles(codes.builder().view(packed, {Element::kUint8}, {packed.value().bytes().value()}), to_shape(sizes),
                    true);
  }
  return real(with_block_scales(codes, reshape(decoded.scales, {sizes[0], -1}), {}, 1,
                                format.elements / decoded.scales.size(1)));
}

Results dequantize_packed(Call& c) {
  const std::vector<std::string_view>& names = c.required("format").strings;
  const Format* const format = std::ranges::find(kFormats, names.empty() ? "" : names[0], &Format::name);
  if (format == std::end(kFormats))
    unsupported("its format, \"", names.empty() ? "" : names[0], "\", is not supported");
  const Integers sizes = c.integers("shape");
  const Shape shape = to_shape(sizes);
  if (sizes.empty() || sizes.back() % format->elements != 0 || !shape.is_addressable() ||
      c[0].element() != Element::kUint8)
    refuse("it needs bytes, and a shape whose rows are whole blocks of ", format->elements);
  const int64_t count = static_cast<int64_t>(shape.elements()) / format->elements;
  const Tensor bytes = ensure_shape(c[0], c.builder.list({count * format->bytes}));
  const Decoded decoded = format->decode({reshape(bytes, c.builder.list({count, format->bytes}))});
  Tensor y = as_weights(decoded, *format, sizes);
  if (!y) {
    const int64_t runs = decoded.scales.size(1);
    y = times(reshape(decoded.codes, c.builder.list({count, runs, format->elements / runs})),
              expand_dims(decoded.scales, {2}));
    y = reshape(decoded.offsets ? y + expand_dims(decoded.offsets, {2}) : y, c.builder.list(sizes));
  }
  return cast(y, c.element("output_dtype", Element::kFloat));
}

constexpr Translation kTranslations[] = {{"DequantizePacked", dequantize_packed}};

}  // namespace

Translations dequantize_packed_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
