// MatMulNBits, MatMulBnb4 and GatherBlockQuantized, whose weights have a scale for each block.
#include <numeric>

#include "builder/quantized_weights.h"
#include "formats/onnx/microsoft/microsoft.h"
#include "formats/onnx/operators/quantization.h"
#include "graph/primitives/support/gemm_operands.h"

namespace weebill::formats::onnx::microsoft {
namespace {

int64_t positive(Call& c, std::string_view attribute, int64_t fallback = 0) {
  const int64_t number = c.integer(attribute, fallback);
  if (number < 1 || number > INT32_MAX) refuse("its ", attribute, " is ", number);
  return number;
}

int64_t bits_of(Call& c) {
  const int64_t bits = c.integer("bits", 4);
  if (bits != 2 && bits != 4 && bits != 8) unsupported("weights of ", bits, " bits are not supported");
  return bits;
}

void require_constant_bytes(Tensor x) {
  if (x.type() != Type{Element::kUint8})
    refuse("its weights or zero points are ", x.type().text().c_str(), ", not UINT8");
  if (!x.is_constant()) unsupported("weights or zero points that are not constant are not supported");
}

/// The unsigned integers that lie in some bytes, low bits first. Those of 2 bits become nibbles.
Tensor unpack(Tensor bytes, int64_t bits, const Integers& sizes) {
  require_constant_bytes(bytes);
  const Shape shape = to_shape(sizes);
  if (!shape.is_addressable() || shape.elements() * bits != bytes.shape().elements() * 8)
    refuse("weights or zero points of the shape ", bytes.shape().text().c_str(), " are not ", shape.text().c_str(),
           " of ", bits, " bits");
  if (bits == 8) return bytes.builder().view(bytes, bytes.type(), shape);
  const auto spread = [](uint8_t four) {
    return std::array{static_cast<uint8_t>((four & 3) | (four & 12) << 2),
                      static_cast<uint8_t>((four >> 4 & 3) | (four >> 2 & 48))};
  };
  return nibbles(bits == 4 ? bytes : convert_bytes(bytes, {2 * bytes.shape().elements()}, spread), shape);
}

/// For scales of the shape `sizes`. Each row of them is filled up to whole bytes, and the default is the middle.
Tensor unpack_zero_points(Builder& builder, Tensor bytes, int64_t bits, Integers sizes) {
  if (!bytes) return expand(builder.scalar(1 << (bits - 1), Element::kUint8), builder.list(sizes));
  const int64_t count = std::exchange(sizes.back(), round_up(sizes.back(), 8 / bits));
  return slice(whole_bytes(unpack(bytes, bits, sizes)), -1, 0, count);
}

Results multiply_n_bits(Call& c) {
  constexpr int64_t kRoundsToBytes = 4;
  if (c.flag("weight_prepacked")) unsupported("weights that are packed for a GPU are not supported");
  const int64_t bits = bits_of(c);
  const int64_t depth = positive(c, "K");
  const int64_t columns = positive(c, "N");
  const int64_t block_size = positive(c, "block_size");
  const int64_t blocks = (depth - 1) / block_size + 1;
  const bool may_round = c.integer("accuracy_level", 0) == kRoundsToBytes;
  if (block_size % 4 != 0 || graph::sizes_differ(c[2].shape().elements(), graph::to_size(columns * blocks)) ||
      std::cmp_not_equal(c[1].shape().elements() / columns, blocks * block_size * bits / 8)) {
    refuse("its weights, ", c[1].shape().text().c_str(), ", and its scales, ", c[2].shape().text().c_str(),
           ", don't suit ", columns, " columns of ", blocks, " blocks of ", block_size);
  }
  const Tensor codes = unpack(c[1], bits, {columns, blocks * block_size});
  const Tensor scales = reshape(as_stored(c[2]), {columns, blocks});
  const Tensor fractions = c[3] && c[3].type().is_real() ? reshape(c[3], {columns, blocks}) : Tensor();
  const Tensor zero_points = unpack_zero_points(c.builder, fractions ? Tensor() : c[3], bits, {columns, blocks});
  const Tensor x = ensure_size(c[0], -1, c.builder.list({depth}));
  if (c[4]) {
    // Each input channel names its block, so the weights have none.
    const auto by_channel = [&](Tensor numbers) {
      return gather(cast(numbers, Element::kFloat), slice(c[4], 0, 0, depth), 1);
    };
    const Tensor numbers = cast(slice(whole_bytes(codes), 1, 0, depth), Element::kFloat);
    return fully_connect(x, (numbers - by_channel(fractions ? fractions : zero_points)) * by_channel(scales), c[5]);
  }
  const Tensor padded = pad(x, -1, 0, blocks * block_size - depth);
  const Tensor weights = dequantize(c, codes, {scales, zero_points, 1, block_size});
  const Tensor stored = as_stored(weights);
  const bool rounds = may_round && stored.element() == Element::kInt4 && block_size % kRoundedBlockUnit == 0 &&
                      (stored.type().zero_points != nullptr || stored.type().zero_point == kNibbleMiddle);
  Tensor y = rounds ? fully_connect_quantized(padded, stored, {}, false, true) : fully_connect(padded, weights);
  if (fractions) {
    // A zero point that is no integer multiplies the sum of its block's inputs.
    const Tensor sums =
        reduce(Reduction::kSum,
               reshape(padded, concatenate({slice(shape_of(x), 0, 0, -1), c.builder.list({blocks, block_size})})), {-1},
               false);
    y = y + fully_connect(sums, (cast(zero_points, Element::kFloat) - fractions) * cast(scales, Element::kFloat));
  }
  return c[5] ? y + ensure_shape(c[5], c.builder.list({columns})) : y;
}

Results multiply_bnb4(Call& c) {
  c.ignore({"training_mode"});
  const int64_t depth = positive(c, "K");
  const int64_t columns = positive(c, "N");
  const int64_t block_size = positive(c, "block_size");
  const int64_t kind = c.integer("quant_type", -1);
  if (kind != 0 && kind != 1) refuse("its quant_type is ", kind);
  require_constant_bytes(c[1]);
  const Tensor low_first = convert_bytes(c[1], c[1].shape().settled(), [](uint8_t pair) { return std::rotl(pair, 4); });
  const Type type{.element = Element::kInt4,
                  .scaling = Scaling::kPerTensor,
                  .codebook = kind == 0 ? graph::Codebook::kSmallFloat : graph::Codebook::kNormalFloat};
  const Tensor codes = c.builder.view(low_first, type, to_shape({columns, depth}));
  // A block may run on into the next column.
  const int64_t unit = std::gcd(depth, block_size);
  Tensor scales = ensure_shape(flatten(c[2], {}), c.builder.list({(columns * depth - 1) / block_size + 1}));
  if (unit != block_size)
    scales = gather(scales, count_to(c.builder.list({columns * depth / unit})) / c.builder.list({block_size / unit}));
  const Tensor weights = with_block_scales(codes, reshape(scales, {columns, -1}), {}, 1, unit);
  if (!weights) unsupported("scales that are not constant are not supported");
  return fully_connect(c[0], real(weights), {}, !c.flag("transB", true));
}

Results gather_blocks(Call& c) {
  Tensor codes = c[0];
  Tensor zero_points = c[3];
  const int64_t bits = bits_of(c);
  if (codes.element() == Element::kUint8) {
    const auto sizes_of = [](Tensor x) { return shape_of(x).integers().value_or(Integers()); };
    Integers sizes = sizes_of(codes);
    if (sizes.empty() || sizes_of(c[2]).empty()) refuse("its weights or scales are scalars, or of unknown shape");
    sizes.back() *= 8 / bits;
    codes = unpack(codes, bits, sizes);
    zero_points = unpack_zero_points(c.builder, zero_points, bits, sizes_of(c[2]));
  }
  const Tensor table = dequantize(
      c, codes, {as_stored(c[2]), zero_points, c.integer("quantize_axis", 1), positive(c, "block_size", 128)});
  size_t axis = 0;
  require(graph::resolve_axis(c.integer("gather_axis", 0), table.rank(), axis));
  // An index that is out of range gives zeros.
  const auto length = static_cast<double>(codes.size(static_cast<int64_t>(axis)));
  const Tensor indices = minimum(maximum(c[1], -length), length - 1);
  const Tensor ones = c.builder.list(Integers(table.rank() - axis - 1, 1));
  return gather(table, indices, static_cast<int64_t>(axis)) *
         reshape(cast(equal(indices, c[1]), Element::kFloat), concatenate({shape_of(indices), ones}));
}

constexpr Translation kTranslations[] = {
    {.type = "GatherBlockQuantized",
     .translate = gather_blocks,
     .halves = Halves::kLikeThirdInput,
     .takes = Takes::kPackedNibbles},
    {"MatMulBnb4", multiply_bnb4},
    {"MatMulNBits", multiply_n_bits},
};

}  // namespace

Translations blockwise_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx::microsoft
