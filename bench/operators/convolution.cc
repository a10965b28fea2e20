#include <span>
#include <tuple>

#include "bench/operators/cases.h"
#include "bench/operators/product_operands.h"

namespace weebill::bench {
namespace {

/// One square image, padded so that the stride alone shrinks it.
struct ConvolutionShape {
  const char* name;
  uint32_t size, inputs, outputs, kernel, stride, dilation, groups;
};

constexpr ConvolutionShape kDenseShapes[] = {
    {"resnet_first_7x7", 224, 3, 64, 7, 2, 1, 1},     {"resnet_3x3", 28, 128, 128, 3, 1, 1, 1},
    {"resnet_strided_3x3", 14, 256, 512, 3, 2, 1, 1}, {"resnet_1x1", 14, 1024, 256, 1, 1, 1, 1},
    {"mobilenet_1x1", 56, 24, 144, 1, 1, 1, 1},       {"resnext_grouped_3x3", 14, 512, 512, 3, 1, 1, 32},
    {"deeplab_dilated_3x3", 33, 128, 64, 3, 1, 6, 1},
};

constexpr ConvolutionShape kDepthwiseShapes[] = {
    {"mobilenet_3x3", 56, 144, 144, 3, 1, 1, 144},
    {"mobilenet_strided_3x3", 14, 576, 576, 3, 2, 1, 576},
    {"efficientnet_5x5", 14, 672, 672, 5, 1, 1, 672},
};

/// Takes one type's three functions through their life cycle.
struct Convolution : ProductOperands {
  Convolution(Workload& workload, const ConvolutionShape& of)
      : ProductOperands{workload, of.outputs, size_t{of.inputs} / of.groups * of.kernel * of.kernel}, shape(of) {}

  template <class Create, class In, class Out, class... Quantization>
  void prepare(Create* create, decltype(xnn_reshape_convolution2d_nhwc_f32)* reshape,
               xnn_status (*setup)(xnn_operator_t, void*, const In*, Out*, Quantization...), const auto& arguments) {
    const uint32_t pad = shape.kernel / 2 * shape.dilation;
    const auto create_with = [&](auto... typed) {
      return create(pad, pad, pad, pad, shape.kernel, shape.kernel, shape.stride, shape.stride, shape.dilation,
                    shape.dilation, shape.groups, shape.inputs / shape.groups, outputs / shape.groups, shape.inputs,
                    outputs, typed..., 0, nullptr, nullptr, &w.op);
    };
    check(w.library, "create", std::apply(create_with, arguments));
    size_t height = 0;
    size_t width = 0;
    check(w.library, "reshape",
          reshape(w.op, 1, shape.size, shape.size, &w.workspace_size, &w.workspace_alignment, &height, &width, w.pool));
    const In* input = w.input<Stored<In>>(size_t{shape.size} * shape.size * shape.inputs);
    Out* output = w.output<Stored<Out>>(height * width * outputs);
    check(w.library, "setup", setup(w.op, w.workspace(), input, output, Quantization{dynamic_quantization(1)}...));
    if (std::is_same_v<In, float>) w.flops = 2.0 * static_cast<double>(height * width * outputs * depth);
  }

  const ConvolutionShape& shape;
};

// The arguments are in braces, so that they are drawn in order.
#define TYPE(type, ...)                                                                         \
  {#type, [](Convolution c) {                                                                   \
     c.prepare(XNN(c.w.library, xnn_create_convolution2d_nhwc_##type),                          \
               XNN(c.w.library, xnn_reshape_convolution2d_nhwc_##type),                         \
               XNN(c.w.library, xnn_setup_convolution2d_nhwc_##type), std::tuple{__VA_ARGS__}); \
   }}

struct Type {
  const char* name;
  void (*prepare)(Convolution);
};

constexpr Type kStaticTypes[] = {
    TYPE(f32, c.weights<float>(), c.bias<float>(), -kInfinity, kInfinity),
    TYPE(f16, c.weights<Half>(), c.bias<Half>(), -kInfinity, kInfinity),
    TYPE(qs8, -1, kInputScale, c.scale(), c.weights<int8_t>(), c.bias<int32_t>(), 3, kOutputScale, -128, 127),
    TYPE(qs8_qc8w, -1, kInputScale, c.channel_scales(), c.weights<int8_t>(), c.bias<int32_t>(), 3, kOutputScale, -128,
         127),
    TYPE(qu8, 127, kInputScale, 125, c.scale(), c.weights<uint8_t>(), c.bias<int32_t>(), 131, kOutputScale, 0, 255),
};

constexpr Type kDynamicTypes[] = {
    TYPE(qd8_f32_qc8w, c.channel_scales(), c.weights<int8_t>(), c.bias<float>(), -kInfinity, kInfinity),
    TYPE(qd8_f16_qc8w, c.channel_scales(), c.weights<int8_t>(), c.bias<float>(), -kInfinity, kInfinity),
};

std::vector<Case> cases_of(std::span<const Type> types, std::span<const ConvolutionShape> shapes) {
  std::vector<Case> cases;
  for (const Type& type : types) {
    for (const ConvolutionShape& shape : shapes) {
      cases.push_back({std::string(type.name) + "/" + shape.name, [&](Workload& w) { type.prepare({w, shape}); }});
    }
  }
  return cases;
}

const Cases kDense("convolution", cases_of(kStaticTypes, kDenseShapes));
const Cases kDynamic("convolution", cases_of(kDynamicTypes, kDenseShapes));
// XNNPACK has no depthwise kernels for dynamically quantized input, so a race in those types would only flatter.
const Cases kDepthwise("depthwise", cases_of(kStaticTypes, kDepthwiseShapes));

}  // namespace
}  // namespace weebill::bench
