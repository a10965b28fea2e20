// The operators with weights or windows. Each is written in real numbers, and the passes find the integer forms.
#include <flatbuffers/flexbuffers.h>

#include "builder/recurrent.h"
#include "builder/windows.h"
#include "formats/tflite/call.h"
#include "graph/primitives/matrix_multiply.h"
#include "graph/primitives/non_max_suppression.h"
#include "graph/primitives/resize.h"

namespace weebill::formats::tflite {
namespace {

Sliding::Same same_of(schema::Padding padding) {
  return padding == schema::Padding::SAME ? Sliding::Same::kMoreAfter : Sliding::Same::kNo;
}

template <class Options>
Sliding sliding_of(const Options& options, Tensor filter) {
  return {{{filter.size(1), options.stride_h(), options.dilation_h()},
           {filter.size(2), options.stride_w(), options.dilation_w()}},
          same_of(options.padding())};
}

/// A bias of no elements is none.
Tensor bias_of(const Call& c, size_t index) {
  return c.stored(index) && c.stored(index).shape().elements() != 0 ? c[index] : Tensor();
}

Results convolution(Call& c) {
  const Tensor x = c[0];
  const Tensor filter = c[1];
  const bool has_groups = x.shape().has_rank(4) && x.shape().size(3) != kUnknown && filter.size(3) != 0;
  return convolve(x, filter, bias_of(c, 2), sliding_of(c.fused<schema::Conv2D>(), filter),
                  has_groups ? x.size(3) / filter.size(3) : 1);
}

Results depthwise_convolution(Call& c) {
  return convolve_depthwise(c[0], c[1], bias_of(c, 2), sliding_of(c.fused<schema::DepthwiseConv2D>(), c.stored(1)));
}

Results convolution_3d(Call& c) {
  const auto& options = c.fused<schema::Conv3D>();
  Sliding sliding = sliding_of(options, c.stored(1));
  sliding.axes.insert(sliding.axes.begin(), {c.stored(1).size(0), options.stride_d(), options.dilation_d()});
  return convolve(c[0], transpose(c[1], {4, 0, 1, 2, 3}), bias_of(c, 2), sliding, 1);
}

/// The padding is that of the convolution that would undo it. `sizes` are the output's, where they are known.
Tensor deconvolution(Tensor x, Tensor filter, Tensor bias, const Integers& strides, bool is_same,
                     const std::optional<Integers>& sizes) {
  Sliding sliding{{{filter.size(1), strides[0]}, {filter.size(2), strides[1]}}};
  sliding.validate();
  if (sizes && sizes->size() != 4) refuse("its output has ", sizes->size(), " dimensions");
  for (int64_t index = 1; Sliding::Axis & axis : sliding.axes) {
    int64_t total = is_same ? axis.taps - axis.stride : 0;
    axis.before = std::max<int64_t>(total, 0) / 2;
    if (sizes) {
      const int64_t length = std::clamp<int64_t>((*sizes)[index], 1, INT32_MAX);
      if (is_same) axis.before = std::max<int64_t>(axis.taps - 1 - (length - 1) % axis.stride, 0) / 2;
      total = (std::min<int64_t>(x.size(index), INT32_MAX) - 1) * axis.stride + axis.taps - length;
    }
    axis.after = total - axis.before;
    ++index;
  }
  return deconvolve(x, filter, bias, sliding, 1);
}

Results transposed_convolution(Call& c) {
  const auto& options = c.fused<schema::TransposeConv>();
  const std::optional<Integers> sizes = c.stored(0).integers();
  const Tensor y = deconvolution(c[2], c[1], bias_of(c, 3), {options.stride_h(), options.stride_w()},
                                 options.padding() == schema::Padding::SAME, sizes);
  // Sizes that the model works out as it runs are taken to be the usual ones, and a reshape checks that.
  return sizes ? y : reshape(y, c.stored(0));
}

std::span<const uint8_t> custom_options(const Call& c) {
  const auto* bytes = c.op.custom_options();
  if (bytes == nullptr) refuse("it has no options");
  return {bytes->data(), bytes->size()};
}

/// MediaPipe's. Its options are three ints: the padding, where 1 is SAME, and the strides across and down.
Results biased_deconvolution(Call& c) {
  const std::span<const uint8_t> options = custom_options(c);
  if (options.size() < 3 * sizeof(int32_t)) refuse("its options are too short");
  const auto option = [&](size_t index) { return load_unaligned<int32_t>(&options[index * sizeof(int32_t)]); };
  return deconvolution(c[0], c[1], c[2], {option(2), option(1)}, option(0) == 1, {});
}

Tensor pooling(Call& c, Pooling kind, Tensor x) {
  const auto& options = c.fused<schema::Pool2D>();
  Sliding sliding{{{options.height(), options.stride_h()}, {options.width(), options.stride_w()}},
                  same_of(options.padding())};
  sliding.settle(x);
  const auto takes_all = [&](size_t index) {
    const Sliding::Axis& axis = sliding.axes[index];
    return x.shape().size(static_cast<int64_t>(index) + 1) == static_cast<size_t>(axis.taps) &&
           axis.before + axis.after == 0;
  };
  if (kind == Pooling::kAverage && sliding.same == Sliding::Same::kNo && takes_all(0) && takes_all(1))
    return reduce(Reduction::kMean, x, {1, 2});
  return pool(kind, x, sliding);
}

Results fully_connected(Call& c) {
  const auto& options = c.fused<schema::FullyConnected>();
  if (options.weights_format() != 0) unsupported("its weights are shuffled");
  return apply(graph::kFullyConnected, {false, !options.keeps_dims()}, {c[0], c[1], bias_of(c, 2)});
}

Results batch_product(Call& c) {
  const auto& options = c.options<schema::BatchMatMul>();
  return matrix_multiply(options.transposes_a() ? transpose_matrices(c[0]) : c[0],
                         options.transposes_b() ? transpose_matrices(c[1]) : c[1]);
}

template <class Options>
Results resize(Call& c) {
  using A = graph::ResizeAttributes;
  const auto& options = c.options<Options>();
  constexpr bool kIsNearest = std::is_same_v<Options, schema::ResizeNearestNeighbor>;
  const A::Mapping centred = kIsNearest ? A::Mapping::kHalfPixelUp : A::Mapping::kHalfPixel;
  const A::Mapping mapping = options.aligns_corners()           ? A::Mapping::kAlignCorners
                             : options.has_half_pixel_centers() ? centred
                                                                : A::Mapping::kAsymmetric;
  return apply(graph::kResize,
               {axis_list({1, 2}), kIsNearest ? A::Filter::kNearest : A::Filter::kLinear, mapping,
                options.aligns_corners() ? A::Rounding::kHalfUp : A::Rounding::kDown},
               {kIsNearest ? c.stored(0) : c[0], {}, {}, c.stored(1)});
}

/// An integer LSTM works in real numbers too, and rounds its states as the file says.
Results lstm(Call& c) {
  // Where each kind of input begins. There are four of each, for the gates: input, forget, memory and output.
  constexpr size_t kWeights = 1;
  constexpr size_t kRecurrent = 5;
  constexpr size_t kBiases = 12;
  constexpr size_t kNormScales = 20;
  // An integer LSTM keeps its sums in 16 bits, of which 12 are a fraction.
  constexpr float kLargestSum = 8;
  const auto& options = c.options<schema::UnidirectionalSequenceLSTM>();
  if (options.is_diagonal()) unsupported("its recurrent weights are diagonal");
  if (c.state_types.size() != 2 || c.stored(18).value().source != graph::Source::kState ||
      c.stored(19).value().source != graph::Source::kState) {
    refuse("its two states must be variables");
  }
  const auto weights = [&](size_t index) {
    const Tensor stored = c.stored(index);
    return stored && stored.type().scaling != Scaling::kNone ? c.builder.dequantize(stored, true) : stored;
  };
  const bool has_input_gate = static_cast<bool>(c.stored(kWeights));
  const auto by_gate = [&](size_t first) {
    return std::array{weights(first + 3), weights(first + 1), weights(first + 2), weights(first)};
  };
  const auto stacked = [&](size_t first) {
    const std::array<Tensor, 4> gates = by_gate(first);
    return concatenate({gates.begin(), gates.end() - (has_input_gate ? 0 : 1)});
  };
  const auto limit = [](float clip) { return clip > 0 ? Clamp{-clip, clip} : Clamp{}; };
  const Activation squash = [&](Tensor x) { return activate(options.activation(), x); };
  const bool normalizes = static_cast<bool>(c.stored(kNormScales + 1));
  const LstmCell cell{.has_input_gate = has_input_gate,
                      .recurrent = stacked(kRecurrent),
                      .gate = [](Tensor x) { return unary(xnn_unary_sigmoid, x); },
                      .candidate = squash,
                      .squash = squash,
                      .has_usual_activations = options.activation() == schema::Activation::TANH,
                      .peepholes = {weights(11), weights(10), {}, weights(9)},
                      .norm_scales = by_gate(kNormScales),
                      .norm_biases = by_gate(kBiases),
                      .projection = weights(16),
                      .projection_bias = weights(17),
                      .sum_clamp = limit(c.state_types[1].element == Element::kInt16 && !normalizes ? kLargestSum : 0),
                      .memory_clamp = limit(options.cell_clip()),
                      .projection_clamp = limit(options.projection_clip()),
                      .output_type = c.state_types[0],
                      .memory_type = c.state_types[1]};
  const auto swapped = [&](Tensor x) { return options.is_time_major() ? x : transpose(x, {1, 0, 2}); };
  const Tensor steps = fully_connect(swapped(c[0]), stacked(kWeights), normalizes ? Tensor() : stacked(kBiases));
  const auto as_rows = [&](Tensor state) {
    return reshape(state, concatenate({size_of(steps, 1), c.builder.list({-1})}));
  };
  const Tensors results = recur(steps, {as_rows(c.stored(18)), as_rows(c.stored(19))}, cell);
  for (const size_t index : {0, 1})
    c.builder.save(reshape(results[1 + index], shape_of(c.stored(18 + index))), c.stored(18 + index));
  return swapped(results[0]);
}

Results detection(Call& c) {
  // The copy is aligned, as the reader needs.
  const std::span<const uint8_t> given = custom_options(c);
  const std::vector<uint8_t> bytes(given.begin(), given.end());
  std::vector<uint8_t> visited;
  if (!flexbuffers::VerifyBuffer(bytes.data(), bytes.size(), &visited)) refuse("its options are damaged");
  const flexbuffers::Map options = flexbuffers::GetRoot(bytes).AsMap();
  const auto number = [&](const char* name) {
    return options[name].IsNumeric() || options[name].IsBool() ? options[name].AsDouble() : 0;
  };
  const auto count = [&](const char* name) {
    return static_cast<uint32_t>(number(name) >= 1 ? std::min<double>(number(name), INT32_MAX) : 0);
  };
  const auto pair = [&](const char* first, const char* second) {
    const auto one = [&](const char* name) {
      return expand_dims(c.builder.scalar(number(name), Element::kFloat), {0});
    };
    return concatenate({one(first), one(second)});
  };
  const Tensors codes = split(slice(c[0], -1, 0, 4), -1, 2);
  const Tensors anchors = split(c[2], -1, 2);
  const Tensor centres = codes[0] / pair("y_scale", "x_scale") * anchors[1] + anchors[0];
  const Tensor halves = unary(xnn_unary_exp, codes[1] / pair("h_scale", "w_scale")) * anchors[1] * 0.5;
  const uint32_t per_class = options["detections_per_class"].IsNull() ? 100 : count("detections_per_class");
  return c.builder.add(graph::kDetect,
                       {count("num_classes"), count("max_detections"), number("use_regular_nms") != 0 ? per_class : 0,
                        count("max_classes_per_detection"), static_cast<float>(number("nms_score_threshold")),
                        static_cast<float>(number("nms_iou_threshold"))},
                       {concatenate({centres - halves, centres + halves}, -1), c[1]},
                       std::vector(4, Type{Element::kFloat}));
}

constexpr Translation kTranslations[] = {
    {"AVERAGE_POOL_2D", [](Call& c) -> Results { return pooling(c, Pooling::kAverage, c[0]); }},
    {"BATCH_MATMUL", batch_product},
    {"CONV_2D", convolution},
    {"CONV_3D", convolution_3d},
    {"Convolution2DTransposeBias", biased_deconvolution},
    {"DEPTHWISE_CONV_2D", depthwise_convolution},
    {"FULLY_CONNECTED", fully_connected},
    {"L2_POOL_2D",
     [](Call& c) -> Results {
       return unary(xnn_unary_square_root, pooling(c, Pooling::kAverage, unary(xnn_unary_square, c[0])));
     }},
    {"MAX_POOL_2D", [](Call& c) -> Results { return pooling(c, Pooling::kMaximum, c[0]); }},
    {"RESIZE_BILINEAR", resize<schema::ResizeBilinear>},
    {"RESIZE_NEAREST_NEIGHBOR", resize<schema::ResizeNearestNeighbor>},
    {"TFLite_Detection_PostProcess", detection},
    {"TRANSPOSE_CONV", transposed_convolution},
    {"UNIDIRECTIONAL_SEQUENCE_LSTM", lstm},
};

}  // namespace

std::span<const Translation> layer_translations() { return kTranslations; }

}  // namespace weebill::formats::tflite
