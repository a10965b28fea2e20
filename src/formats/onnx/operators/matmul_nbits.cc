// com.microsoft's MatMulNBits, on 4-bit weights with a scale for each block.
#include "formats/onnx/operators/operators.h"
#include "graph/primitives/matrix_multiply.h"
#include "graph/primitives/quantize_dynamically.h"

namespace weebill::formats::onnx {
namespace {

/// [columns, depth], where the last block of each column is whole too.
Tensor weights_of(Call& c, int64_t columns, int64_t blocks, int64_t block_size) {
  constexpr int32_t kZeroPoint = 8;
  if (!c[1].is_constant() || !c[2].is_constant())
    unsupported("weights or scales that are not constant are not supported");
  const graph::Value bytes = c[1].value();
  const graph::Value scales = c[2].value();
  const Shape shape = to_shape({columns, blocks * block_size});
  if (bytes.type != Type{Element::kUint8} || bytes.shape.elements() != shape.elements() / 2 ||
      !scales.type.is_float() || scales.shape.elements() != shape.elements() / block_size) {
    refuse("its weights, ", bytes.shape.text().c_str(), ", and its scales, ", scales.shape.text().c_str(),
           ", don't suit ", columns, " columns of ", blocks, " blocks of ", block_size);
  }
  c.builder.model().scales.push_back(scales.storage);
  const Type type{.element = Element::kInt4,
                  .scaling = Scaling::kPerBlock,
                  .zero_point = kZeroPoint,
                  .block_size = static_cast<uint32_t>(block_size),
                  .scales = scales.data,
                  .block_scale_element = scales.type.element};
  const Tensor weights = c.builder.constant(type, shape, {at<char>(bytes.data), bytes.shape.elements()});
  weights.value().storage = bytes.storage;
  return weights;
}

Results multiply(Call& c) {
  constexpr int64_t kRoundsToBytes = 4;
  if (const int64_t bits = c.integer("bits", 4); bits != 4) unsupported("weights of ", bits, " bits are not supported");
  if (c[3] || c[4]) unsupported(c[3] ? "zero_points are" : "g_idx is", " not supported");
  const int64_t depth = c.integer("K", 0);
  const int64_t columns = c.integer("N", 0);
  const int64_t block_size = c.integer("block_size", 0);
  if (std::min({depth, columns, block_size}) < 1 || std::max({depth, columns, block_size}) > INT32_MAX ||
      block_size % 2 != 0)
    refuse("its K is ", depth, ", its N ", columns, " and its block_size ", block_size);
  const int64_t blocks = (depth + block_size - 1) / block_size;
  const Tensor weights = weights_of(c, columns, blocks, block_size);
  const Tensor bias = c[5] ? cast(c[5], Element::kFloat) : Tensor();
  const Tensor x = pad(cast(c[0], Element::kFloat), -1, 0, blocks * block_size - depth);
  // Only that level lets the inputs be rounded to 8 bits, as the 4-bit kernels need them.
  if (c.integer("accuracy_level", 0) != kRoundsToBytes || block_size % XNN_MIN_BLOCKSIZE != 0 ||
      (bias && !bias.is_constant()))
    return cast(fully_connect(x, c.builder.dequantize(weights), bias), c[0].element());
  const Tensor rounded = apply(graph::kQuantizeDynamically, {}, {x}, Type{Element::kInt8, Scaling::kDynamic, 1});
  return cast(apply(graph::kFullyConnected, {false, false}, {rounded, weights, bias}, x.type()), c[0].element());
}

constexpr Translation kTranslations[] = {{"MatMulNBits", multiply, {}, Halves::kKept}};

}  // namespace

Translations matmul_nbits_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
