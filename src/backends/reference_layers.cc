#include <numeric>

#include "backends/reals.h"
#include "backends/reference.h"
#include "graph/primitives/attention.h"
#include "graph/primitives/convolution.h"
#include "graph/primitives/matrix_multiply.h"
#include "graph/primitives/pooling.h"
#include "graph/primitives/support/gemm_operands.h"

namespace weebill::backends {

namespace {

using namespace graph;
using Reals = std::vector<double>;

/// An output that holds the bias. An integer one is in the units of the product's sums.
Reals biased_output(ShapedNode node) {
  Reals output(node.output().shape.elements());
  if (!node.has_input(kBias)) return output;
  Value stored = node.input(kBias);
  stored.type = {stored.type.element};
  const Reals bias = read_reals(stored);
  const Type& filter = node.input(kFilter).type;
  for (size_t index = 0; index < output.size(); ++index) {
    const size_t channel = index % bias.size();
    const double unit =
        double{node.input().type.scale} * (filter.scales == nullptr ? filter.scale : at<float>(filter.scales)[channel]);
    output[index] = bias[channel] * (stored.type.is_float() ? 1 : unit);
  }
  return output;
}

/// Calls visit(pixel, tap, pixel under that tap) for each pixel of the `small` image, and each tap that falls inside
/// the `large` one.
template <class Visit>
void for_each_tap(const Window& w, uint32_t flags, const Shape& large, const Shape& small, Visit visit) {
  const auto pad = [&](size_t axis, size_t given, size_t taps, size_t stride, size_t dilation) {
    const size_t reach = (small[axis] - 1) * stride + (taps - 1) * dilation + 1;
    return (flags & XNN_FLAG_TENSORFLOW_SAME_PADDING) == 0 ? given : subtract_or_zero(reach, large[axis]) / 2;
  };
  const size_t top = pad(1, w.pad_top, w.height, w.stride_height, w.dilation_height);
  const size_t left = pad(2, w.pad_left, w.width, w.stride_width, w.dilation_width);
  for (size_t pixel = 0; pixel < small.product(0, 3); ++pixel) {
    for (size_t tap = 0; tap < w.taps(); ++tap) {
      const size_t y = pixel / small[2] % small[1] * w.stride_height + tap / w.width * w.dilation_height - top;
      const size_t x = pixel % small[2] * w.stride_width + tap % w.width * w.dilation_width - left;
      if (y < large[1] && x < large[2]) visit(pixel, tap, (pixel / small[2] / small[1] * large[1] + y) * large[2] + x);
    }
  }
}

Reals convolve(ShapedNode node) {
  const auto& a = node.attributes<ConvolutionAttributes>();
  const Shape& in = node.input().shape;
  const Shape& out = node.output().shape;
  const Reals input = read_reals(node.input());
  const Reals filter = read_reals(node.input(kFilter));
  Reals output = biased_output(node);
  const auto add = [&](size_t source, size_t tap, size_t target) {
    for (size_t channel = 0; channel < out[3]; ++channel) {
      const double* inputs = &input[source * in[3] + channel / a.group_output_channels * a.group_input_channels];
      const double* weights =
          &filter[a.has_channels_last() ? tap * out[3] + channel
                                        : (channel * a.window.taps() + tap) * a.group_input_channels];
      output[target * out[3] + channel] += std::inner_product(inputs, inputs + a.group_input_channels, weights, 0.0);
    }
  };
  if (node.is(kDeconvolution)) {
    for_each_tap(a.window, 0, out, in, add);
  } else {
    for_each_tap(a.window, a.flags, in, out,
                 [&](size_t target, size_t tap, size_t source) { add(source, tap, target); });
  }
  return output;
}

Reals pool(ShapedNode node) {
  const PoolingAttributes& a = node.attributes<PoolingAttributes>();
  const bool averages = node.is(kAveragePooling);
  const size_t channels = node.output().shape[3];
  const Reals input = read_reals(node.input());
  Reals output(node.output().shape.elements(), averages ? 0 : -INFINITY);
  Reals counts(output.size() / channels);
  for_each_tap(a.window, a.flags, node.input().shape, node.output().shape, [&](size_t target, size_t, size_t source) {
    ++counts[target];
    for (size_t channel = 0; channel < channels; ++channel) {
      const double x = input[source * channels + channel];
      double& total = output[target * channels + channel];
      total = averages ? total + x : total > x || std::isnan(total) ? total : x;
    }
  });
  // Only a quantized average counts its padding.
  for (size_t index = 0; averages && index < output.size(); ++index) {
    output[index] /=
        node.output().type.is_float() ? std::max(counts[index / channels], 1.0) : static_cast<double>(a.window.taps());
  }
  return output;
}

/// Matrices, with the axes before them.
struct Matrices {
  Reals reals;
  Shape batch;
  size_t rows;
  size_t columns;
  bool is_transposed = false;

  explicit Matrices(RankedValue value)
      : reals(read_reals(value)),
        batch(value.shape.first(subtract_or_zero(value.shape.rank, 2))),
        rows(value.shape.from_end(1)),
        columns(value.shape.from_end(0)) {}

  void transpose() {
    std::swap(rows, columns);
    is_transposed = !is_transposed;
  }
};

/// Adds a × b to `output`, whose matrices lie in a `batch`.
void multiply(const Matrices& a, const Matrices& b, const Shape& batch, Reals& output) {
  for (size_t index = 0; index < output.size() && a.columns != 0; ++index) {
    const size_t matrix = index / b.columns / a.rows;
    const double* row =
        &a.reals[(broadcast_index(a.batch, batch, matrix) * a.rows + index / b.columns % a.rows) * a.columns];
    const double* column = &b.reals[broadcast_index(b.batch, batch, matrix) * b.rows * b.columns +
                                    index % b.columns * (b.is_transposed ? b.rows : 1)];
    for (size_t k = 0; k < a.columns; ++k) output[index] += row[k] * column[k * (b.is_transposed ? 1 : b.columns)];
  }
}

Reals matrix_product(ShapedNode node) {
  Matrices a(node.input());
  Matrices b(node.input(kFilter));
  if (node.is(kFullyConnected)) {
    if (!node.attributes<FullyConnectedAttributes>().is_transposed) b.transpose();
    a.batch = {};
    a.columns = b.rows;
    a.rows = a.reals.size() / b.rows;
  } else if (node.attributes<MatrixMultiplyAttributes>().transposes_b || node.input(kFilter).shape.rank == 1) {
    b.transpose();
  }
  Reals output = biased_output(node);
  multiply(a, b, node.output().shape.first(std::max(a.batch.rank, b.batch.rank)), output);
  return output;
}

Reals attention(ShapedNode node) {
  const Matrices key(node.input(1));
  Shape shape = node.output().shape;
  shape[shape.rank - 1] = key.columns;
  Matrices weights(node.input(0));
  Reals logits(shape.elements());
  multiply(weights, key, shape.first(shape.rank - 2), logits);
  const Reals mask = node.has_input(3) ? read_reals(node.input(3)) : Reals();
  for (size_t index = 0; index < logits.size(); ++index) {
    logits[index] = logits[index] * node.attributes<AttentionAttributes>().scale +
                    (mask.empty() ? 0 : mask[broadcast_index(node.input(3).shape, shape, index)]);
  }
  for (size_t first = 0; first < logits.size(); first += key.columns) softmax_in_place({&logits[first], key.columns});
  weights.reals = logits;
  weights.batch = shape.first(shape.rank - 2);
  weights.columns = key.columns;
  Reals output(node.output().shape.elements());
  multiply(weights, Matrices(node.input(2)), weights.batch, output);
  return output;
}

}  // namespace

Formula find_layer_formula(NodeRef node) {
  if (node.is(kConvolution, kDeconvolution)) return convolve;
  if (node.is(kMaxPooling, kAveragePooling)) return pool;
  if (node.is(kFullyConnected, kMatrixMultiply)) return matrix_product;
  return node.is(kAttention) ? attention : nullptr;
}

}  // namespace weebill::backends
