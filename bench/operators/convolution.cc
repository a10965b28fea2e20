#include <span>
#include <tuple>

#include "bench/operators/cases.h"
#include "bench/operators/gemm_operands.h"

namespace weebill::bench {
namespace {

/// One square image, padded so that the stride alone changes its size.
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

constexpr ConvolutionShape kTransposedShapes[] = {
    {"unet_2x2", 28, 128, 64, 2, 2, 1, 1},
    {"dcgan_4x4", 8, 256, 128, 4, 2, 1, 1},
    {"enet_3x3", 64, 16, 16, 3, 2, 1, 1},
};

constexpr ConvolutionShape kPlanarShapes[] = {{"mobilenet_1x1", 56, 24, 144, 1, 1, 1, 1}, kDepthwiseShapes[0]};

/// Takes one type's three functions through their life cycle. Their parameters tell the three operators apart.
struct Convolution : GemmOperands {
  Convolution(Workload& workload, const ConvolutionShape& of)
      : GemmOperands{workload, of.outputs, size_t{of.inputs} / of.groups * of.kernel * of.kernel}, shape(of) {}

  template <class Create, class... Between, class Setup>
  void prepare(Create* create, xnn_status (*reshape)(xnn_operator_t, size_t, size_t, size_t, Between...), Setup* setup,
               const auto& arguments) {
    const uint32_t pad = (shape.kernel - 1) / 2 * shape.dilation;
    const auto create_with = [&](auto... typed) {
      return create(pad, pad, pad, pad, shape.kernel, shape.kernel, shape.stride, shape.stride, shape.dilation,
                    shape.dilation, shape.groups, shape.inputs / shape.groups, outputs / shape.groups, shape.inputs,
                    outputs, typed..., 0, nullptr, nullptr, &w.op);
    };
    check(w.library, "create", std::apply(create_with, arguments));
    const auto reshape_with = [&](auto... between) {
      check(w.library, "reshape", reshape(w.op, 1, shape.size, shape.size, between..., &height, &width, w.pool));
    };
    if constexpr (sizeof...(Between) == 3) {
      reshape_with();
    } else if constexpr ((std::is_same_v<Between, uint32_t> || ...)) {
      reshape_with(shape.kernel % 2, shape.kernel % 2);
    } else {
      reshape_with(&w.workspace_size, &w.workspace_alignment);
    }
    set_up(setup);
  }

  template <class In, class Out, class... Quantization>
  void set_up(xnn_status (*setup)(xnn_operator_t, void*, const In*, Out*, Quantization...)) {
    bind<In, Out, Quantization...>(setup, w.workspace());
    if (std::is_same_v<In, float>) w.flops = 2.0 * static_cast<double>(height * width * outputs * depth);
  }

  template <class In, class Out, class... Quantization>
  void set_up(xnn_status (*setup)(xnn_operator_t, const In*, Out*, Quantization...)) {
    bind<In, Out, Quantization...>(setup);
  }

  template <class In, class Out, class... Quantization>
  void bind(auto setup, auto... workspace) {
    const In* input = w.input<Stored<In>>(size_t{shape.size} * shape.size * shape.inputs);
    Out* output = w.output<Stored<Out>>(height * width * outputs);
    check(w.library, "setup", setup(w.op, workspace..., input, output, Quantization{dynamic_quantization(1)}...));
  }

  const ConvolutionShape& shape;
  size_t height = 0;
  size_t width = 0;
};

// The arguments are in braces, so that they are drawn in order.
#define TYPE(name, type, ...)                                                                               \
  {#type, [](Convolution c) {                                                                               \
     c.prepare(XNN(c.w.library, xnn_create_##name##_##type), XNN(c.w.library, xnn_reshape_##name##_##type), \
               XNN(c.w.library, xnn_setup_##name##_##type), std::tuple{__VA_ARGS__});                       \
   }}

#define FLOAT_TYPES(name)                                                      \
  TYPE(name, f32, c.weights<float>(), c.bias<float>(), -kInfinity, kInfinity), \
      TYPE(name, f16, c.weights<Half>(), c.bias<Half>(), -kInfinity, kInfinity)

#define STATIC_TYPES(name)                                                                                             \
  FLOAT_TYPES(name),                                                                                                   \
      TYPE(name, qs8, -1, kInputScale, c.scale(), c.weights<int8_t>(), c.bias<int32_t>(), 3, kOutputScale, -128, 127), \
      TYPE(name, qs8_qc8w, -1, kInputScale, c.channel_scales(), c.weights<int8_t>(), c.bias<int32_t>(), 3,             \
           kOutputScale, -128, 127),                                                                                   \
      TYPE(name, qu8, 127, kInputScale, 125, c.scale(), c.weights<uint8_t>(), c.bias<int32_t>(), 131, kOutputScale, 0, \
           255)

#define DYNAMIC_TYPE(name, type) \
  TYPE(name, type, c.channel_scales(), c.weights<int8_t>(), c.bias<float>(), -kInfinity, kInfinity)

struct Type {
  const char* name;
  void (*prepare)(Convolution);
};

constexpr Type kStaticTypes[] = {STATIC_TYPES(convolution2d_nhwc)};
constexpr Type kDynamicTypes[] = {DYNAMIC_TYPE(convolution2d_nhwc, qd8_f32_qc8w),
                                  DYNAMIC_TYPE(convolution2d_nhwc, qd8_f16_qc8w)};
constexpr Type kTransposedTypes[] = {STATIC_TYPES(deconvolution2d_nhwc),
                                     DYNAMIC_TYPE(deconvolution2d_nhwc, qd8_f32_qc8w)};
constexpr Type kPlanarTypes[] = {FLOAT_TYPES(convolution2d_nchw)};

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
const Cases kTransposed("deconvolution", cases_of(kTransposedTypes, kTransposedShapes));
const Cases kPlanar("nchw_convolution", cases_of(kPlanarTypes, kPlanarShapes));

}  // namespace
}  // namespace weebill::bench
